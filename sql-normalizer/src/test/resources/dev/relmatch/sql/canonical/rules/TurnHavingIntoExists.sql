-- fires in proof: no row of a kind
SELECT zone FROM bed GROUP BY zone HAVING SUM(area > 2) = 0
-- expected: SELECT DISTINCT bed.zone FROM bed WHERE NOT EXISTS (SELECT 1 FROM bed AS bed_2 WHERE bed.zone IS bed_2.zone AND bed_2.area > 2)

-- fires in proof: the greatest passes
SELECT species FROM plant GROUP BY species HAVING MAX(height) > 2
-- expected: SELECT DISTINCT species FROM plant WHERE height > 2

-- fires in proof: the greatest stays below
SELECT zone FROM bed GROUP BY zone HAVING MAX(area) < 3
-- expected: SELECT DISTINCT bed.zone FROM bed WHERE NOT EXISTS (SELECT 1 FROM bed AS bed_2 WHERE bed.zone IS bed_2.zone AND bed_2.area > 2)

-- does not fire: the greatest is a constant
SELECT species FROM plant GROUP BY species HAVING MAX(height) = 3
-- expected: SELECT species FROM plant WHERE height IS NOT NULL GROUP BY species HAVING max(height) = 3

-- does not fire: another aggregate
SELECT COUNT(*) FROM bed GROUP BY zone HAVING MAX(area) > 2
-- expected: SELECT count(*) FROM bed GROUP BY zone HAVING max(area) > 2
