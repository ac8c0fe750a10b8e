-- fires in proof: the same order and limit
SELECT n FROM (SELECT * FROM (SELECT code AS n FROM bed ORDER BY code LIMIT 3) a UNION ALL SELECT height FROM plant) u ORDER BY n LIMIT 3
-- expected: SELECT sub.c0 FROM (SELECT bed.code AS c0 FROM bed UNION ALL SELECT plant.height AS c0 FROM plant) AS sub ORDER BY sub.c0 LIMIT 3

-- does not fire: a smaller limit
SELECT n FROM (SELECT * FROM (SELECT code AS n FROM bed ORDER BY code LIMIT 2) a UNION ALL SELECT height FROM plant) u ORDER BY n LIMIT 3
-- expected: SELECT sub.c0 FROM (SELECT plant.height AS c0 FROM plant UNION ALL SELECT * FROM (SELECT bed.code AS c0 FROM bed ORDER BY bed.code LIMIT 2)) AS sub ORDER BY sub.c0 LIMIT 3

-- does not fire: the opposite order
SELECT n FROM (SELECT * FROM (SELECT code AS n FROM bed ORDER BY code DESC LIMIT 3) a UNION ALL SELECT height FROM plant) u ORDER BY n LIMIT 3
-- expected: SELECT sub.c0 FROM (SELECT plant.height AS c0 FROM plant UNION ALL SELECT * FROM (SELECT bed.code AS c0 FROM bed ORDER BY bed.code DESC LIMIT 3)) AS sub ORDER BY sub.c0 LIMIT 3
