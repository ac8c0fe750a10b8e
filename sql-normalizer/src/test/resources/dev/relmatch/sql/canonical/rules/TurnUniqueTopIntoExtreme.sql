-- fires in proof: a unique column
SELECT zone FROM bed ORDER BY label DESC LIMIT 1
-- expected: SELECT bed.zone FROM bed JOIN (SELECT max(bed_2.label) AS max FROM bed AS bed_2) AS sub WHERE bed.label = sub.max

-- does not fire: ties
SELECT zone FROM bed ORDER BY area DESC LIMIT 1
-- expected: SELECT zone FROM bed ORDER BY area DESC LIMIT 1

-- does not fire: a nullable unique column
SELECT zone FROM bed ORDER BY code DESC LIMIT 1
-- expected: SELECT zone FROM bed ORDER BY code DESC LIMIT 1
