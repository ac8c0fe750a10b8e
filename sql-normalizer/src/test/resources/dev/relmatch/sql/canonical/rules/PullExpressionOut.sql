-- fires in proof: out of an aggregate
SELECT label FROM bed, (SELECT MAX(area) - 1 AS near FROM bed) WHERE area > near
-- expected: SELECT bed.label FROM bed JOIN (SELECT max(bed_2.area) AS max FROM bed AS bed_2) AS sub WHERE bed.area > sub.max - 1

-- does not fire: a padded constant
SELECT label, one FROM bed LEFT JOIN (SELECT 1 AS one FROM plant ORDER BY height LIMIT 1) ON area > 2
-- expected: SELECT bed.label, sub.value FROM bed LEFT JOIN (SELECT 1 AS value FROM plant ORDER BY plant.height LIMIT 1) AS sub ON bed.area > 2
