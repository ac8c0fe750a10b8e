-- fires in proof: grouped by the tag
SELECT t, SUM(n), COUNT(*) FROM (SELECT 'a' AS t, area AS n FROM bed UNION ALL SELECT 'b', height FROM plant) u GROUP BY t
-- expected: SELECT sub.c0, sub.c2, sub.c1 FROM (SELECT 'a' AS c0, count(*) AS c1, sum(bed.area) AS c2 FROM bed GROUP BY NULL UNION ALL SELECT 'b' AS c0, count(*) AS c1, sum(plant.height) AS c2 FROM plant GROUP BY NULL) AS sub

-- does not fire: grouped by another column
SELECT n, MAX(t) FROM (SELECT 'a' AS t, area AS n FROM bed UNION ALL SELECT 'b', height FROM plant) u GROUP BY n
-- expected: SELECT sub.c1, max(sub.c0) FROM (SELECT 'a' AS c0, bed.area AS c1 FROM bed UNION SELECT 'b' AS c0, plant.height AS c1 FROM plant) AS sub GROUP BY sub.c1
