-- fires in proof: aggregates of no rows
SELECT COUNT(*), MAX(area) FROM bed WHERE area > 5 AND area < 3
-- expected: SELECT 0, NULL

-- fires in proof: no groups
SELECT COUNT(*) FROM bed WHERE area < 0 GROUP BY zone
-- expected: SELECT NULL WHERE 0

-- does not fire: reals lie between integers
SELECT week FROM harvest WHERE price > 2 AND price < 3
-- expected: SELECT week FROM harvest WHERE price > 2 AND price < 3
