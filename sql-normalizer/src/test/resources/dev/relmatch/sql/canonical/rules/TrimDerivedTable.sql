-- fires: an unread key
SELECT AVG(n) FROM (SELECT zone, COUNT(*) AS n FROM bed GROUP BY zone)
-- expected: SELECT avg(sub.count) FROM (SELECT count(*) AS count FROM bed GROUP BY bed.zone) AS sub

-- fires: DISTINCT becomes GROUP BY
SELECT SUM(area) FROM (SELECT DISTINCT zone, area FROM bed)
-- expected: SELECT sum(sub.area) FROM (SELECT bed.area FROM bed GROUP BY bed.zone, bed.area) AS sub

-- does not fire: UNION compares every column
SELECT COUNT(*) FROM (SELECT zone, code FROM bed UNION SELECT colour, height FROM plant)
-- expected: SELECT count(*) FROM (SELECT bed.zone AS c0, bed.code AS c1 FROM bed UNION SELECT plant.colour AS c0, plant.height AS c1 FROM plant) AS sub
