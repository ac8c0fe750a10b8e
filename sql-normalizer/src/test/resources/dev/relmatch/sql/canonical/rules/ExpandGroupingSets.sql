-- fires in proof: in postgres, a rollup
SELECT zone, code, GROUPING(zone, code), COUNT(zone) FROM bed GROUP BY ROLLUP (zone, code)
-- expected: SELECT sub.c1, sub.c3, sub.c0, sub.c2 FROM (SELECT 1 AS c0, bed.zone AS c1, count(*) FILTER (WHERE bed.zone IS NOT NULL) AS c2, NULL AS c3 FROM bed GROUP BY bed.zone UNION ALL SELECT 0 AS c0, bed_2.zone AS c1, count(*) FILTER (WHERE bed_2.zone IS NOT NULL) AS c2, bed_2.code AS c3 FROM bed AS bed_2 GROUP BY bed_2.zone, bed_2.code UNION ALL SELECT 3 AS c0, NULL AS c1, count(*) AS c2, NULL AS c3 FROM bed AS bed_3 WHERE bed_3.zone IS NOT NULL) AS sub

-- does not fire: in mysql, no total on empty input
SELECT zone, COUNT(*) FROM bed GROUP BY zone WITH ROLLUP
-- expected: SELECT zone, count(*) FROM bed GROUP BY GROUPING SETS ((zone), ())

-- does not fire: in postgres, a window over all sets
SELECT zone, SUM(COUNT(*)) OVER () FROM bed GROUP BY ROLLUP (zone)
-- expected: SELECT zone, sum(count(*)) OVER () FROM bed GROUP BY GROUPING SETS ((zone), ())
