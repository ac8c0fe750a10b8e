-- fires in proof: one constant
SELECT t, n FROM (SELECT 2 AS t, area AS n FROM bed UNION ALL SELECT 2, height FROM plant) u
-- expected: SELECT 2, sub.c0 FROM (SELECT bed.area AS c0 FROM bed UNION ALL SELECT plant.height AS c0 FROM plant) AS sub

-- does not fire: two constants
SELECT t, n FROM (SELECT 2 AS t, area AS n FROM bed UNION ALL SELECT 3, height FROM plant) u
-- expected: SELECT sub.c0, sub.c1 FROM (SELECT 2 AS c0, bed.area AS c1 FROM bed UNION ALL SELECT 3 AS c0, plant.height AS c1 FROM plant) AS sub
