-- fires in proof: an unused total
SELECT label FROM bed CROSS JOIN (SELECT SUM(area) AS total FROM bed) t
-- expected: SELECT label FROM bed

-- does not fire: a total with HAVING
SELECT label FROM bed CROSS JOIN (SELECT SUM(area) AS total FROM bed HAVING SUM(area) > 5) t
-- expected: SELECT bed.label FROM bed JOIN (SELECT 1 AS value FROM bed AS bed_2 HAVING sum(bed_2.area) > 5) AS sub
