-- fires in proof: a count for each key
SELECT DISTINCT zone, COUNT(*) OVER (PARTITION BY zone) FROM bed
-- expected: SELECT zone, count(*) FROM bed GROUP BY zone

-- does not fire: a column varies within the partition
SELECT DISTINCT area, COUNT(*) OVER (PARTITION BY zone) FROM bed
-- expected: SELECT DISTINCT bed_2.area, count(*) FROM bed JOIN bed AS bed_2 WHERE bed.zone IS bed_2.zone GROUP BY bed_2.bed_id

-- does not fire: repeats count
SELECT zone, COUNT(*) OVER (PARTITION BY zone) FROM bed
-- expected: SELECT bed_2.zone, count(*) FROM bed JOIN bed AS bed_2 WHERE bed_2.zone IS bed.zone GROUP BY bed.bed_id
