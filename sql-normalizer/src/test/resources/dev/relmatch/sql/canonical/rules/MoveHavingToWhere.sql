-- fires: on a key
SELECT COUNT(*) FROM bed GROUP BY zone HAVING zone = 'a'
-- expected: SELECT count(*) FROM bed WHERE zone = 'a' GROUP BY zone

-- does not fire: on a bare column
SELECT COUNT(*) FROM bed GROUP BY zone HAVING area > 2
-- expected: SELECT count(*) FROM bed GROUP BY zone HAVING area > 2

-- does not fire: without GROUP BY
SELECT COUNT(*) FROM bed HAVING EXISTS (SELECT 1 FROM plant)
-- expected: SELECT count(*) FROM bed HAVING EXISTS (SELECT 1 FROM plant)
