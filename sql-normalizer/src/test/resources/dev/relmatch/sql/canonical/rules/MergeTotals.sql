-- fires in proof: a share
SELECT (SELECT COUNT(*) FROM bed WHERE area > 2) * 100 / (SELECT COUNT(*) FROM bed)
-- expected: SELECT count(*) FILTER (WHERE area > 2) * 100 / count(*) FROM bed

-- does not fire: other tables
SELECT (SELECT COUNT(*) FROM plant) * 100 / (SELECT COUNT(*) FROM bed)
-- expected: SELECT sub.count * 100 / sub_2.count FROM (SELECT count(*) AS count FROM plant) AS sub JOIN (SELECT count(*) AS count FROM bed) AS sub_2
