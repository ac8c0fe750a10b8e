-- fires: under GROUP BY
SELECT zone, SUM(CASE WHEN area > 2 THEN 1 ELSE 0 END) FROM bed GROUP BY zone
-- expected: SELECT zone, count(*) FILTER (WHERE area > 2) FROM bed GROUP BY zone

-- fires: over a count
SELECT SUM(area > 2) * 100 / COUNT(*) FROM bed
-- expected: SELECT count(*) FILTER (WHERE area > 2) * 100 / count(*) FROM bed

-- does not fire: NULL on no rows
SELECT SUM(CASE WHEN area > 2 THEN 1 ELSE 0 END) FROM bed
-- expected: SELECT sum(CASE WHEN area > 2 THEN 1 ELSE 0 END) FROM bed

-- does not fire: a test that may be NULL
SELECT bed_id, SUM(height > 2) FROM plant GROUP BY bed_id
-- expected: SELECT bed_id, sum(height > 2) FROM plant GROUP BY bed_id
