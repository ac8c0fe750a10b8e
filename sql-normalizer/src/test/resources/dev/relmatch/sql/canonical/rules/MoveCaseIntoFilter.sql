-- fires: no ELSE
SELECT SUM(CASE WHEN zone = 'a' THEN area END) FROM bed
-- expected: SELECT sum(area) FILTER (WHERE zone = 'a') FROM bed

-- does not fire: ELSE 0 counts in an average
SELECT AVG(CASE WHEN zone = 'a' THEN area ELSE 0 END) FROM bed
-- expected: SELECT CAST(sum(CASE WHEN zone = 'a' THEN area ELSE 0 END) AS REAL) / count(*) FROM bed
