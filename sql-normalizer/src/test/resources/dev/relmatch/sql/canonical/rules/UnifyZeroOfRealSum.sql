-- fires: as a dividend
SELECT SUM(CASE WHEN area > 2 THEN 1.0 ELSE 0 END) / COUNT(*) FROM bed
-- expected: SELECT CAST(count(*) FILTER (WHERE area > 2) AS REAL) / count(*) FROM bed

-- does not fire: after an addition the type shows
SELECT (SUM(CASE WHEN area > 2 THEN 1.0 ELSE 0 END) + 1) / 2 FROM bed
-- expected: SELECT (sum(CASE WHEN area > 2 THEN 1.0 ELSE 0 END) + 1) / 2 FROM bed
