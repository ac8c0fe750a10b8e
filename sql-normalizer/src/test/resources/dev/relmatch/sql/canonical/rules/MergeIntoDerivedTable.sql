-- fires: a filter on a count
SELECT zone FROM (SELECT zone, COUNT(*) AS n FROM bed GROUP BY zone) WHERE n > 1
-- expected: SELECT zone FROM bed GROUP BY zone HAVING count(*) > 1

-- does not fire: a filter after LIMIT
SELECT label FROM (SELECT * FROM bed ORDER BY area, bed_id LIMIT 2) WHERE zone = 'a'
-- expected: SELECT sub.label FROM (SELECT bed.label, bed.zone FROM bed ORDER BY bed.area NULLS LAST, bed.bed_id NULLS LAST LIMIT 2) AS sub WHERE sub.zone = 'a'

-- does not fire: another order after LIMIT
SELECT label FROM (SELECT * FROM bed ORDER BY area, bed_id LIMIT 2) ORDER BY zone
-- expected: SELECT sub.label FROM (SELECT bed.label, bed.zone FROM bed ORDER BY bed.area NULLS LAST, bed.bed_id NULLS LAST LIMIT 2) AS sub ORDER BY sub.zone

-- does not fire: MAX steers the bare column
SELECT label FROM (SELECT label, MAX(area) FROM bed)
-- expected: SELECT sub.label FROM (SELECT bed.label, max(bed.area) AS max FROM bed) AS sub
