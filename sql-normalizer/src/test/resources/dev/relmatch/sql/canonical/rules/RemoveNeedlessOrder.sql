-- fires: after a key
SELECT label FROM bed ORDER BY bed_id DESC, area
-- expected: SELECT label FROM bed ORDER BY bed_id DESC

-- fires: in a derived table
SELECT SUM(area) FROM (SELECT area FROM bed ORDER BY zone)
-- expected: SELECT sum(area) FROM bed

-- does not fire: after a nullable unique column
SELECT label FROM bed ORDER BY code DESC, zone DESC
-- expected: SELECT label FROM bed ORDER BY code DESC, zone DESC

-- does not fire: under an aggregate that sees order
SELECT group_concat(label) FROM (SELECT label FROM bed ORDER BY zone DESC)
-- expected: SELECT group_concat(sub.label) FROM (SELECT bed.label FROM bed ORDER BY bed.zone DESC) AS sub
