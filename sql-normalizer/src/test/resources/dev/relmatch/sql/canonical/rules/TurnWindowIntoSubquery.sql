-- fires in proof: the whole table
SELECT area * 100 / SUM(area) OVER () FROM bed
-- expected: SELECT bed.area * 100 / sub.sum FROM bed JOIN (SELECT sum(bed_2.area) AS sum FROM bed AS bed_2) AS sub

-- fires in proof: a partition with a NULL key
SELECT label, MAX(area) OVER (PARTITION BY zone) FROM bed
-- expected: SELECT bed_2.label, max(bed.area) FROM bed JOIN bed AS bed_2 WHERE bed.zone IS bed_2.zone GROUP BY bed_2.bed_id

-- does not fire: a running sum
SELECT SUM(area) OVER (ORDER BY bed_id) FROM bed
-- expected: SELECT sum(area) OVER (ORDER BY bed_id) FROM bed
