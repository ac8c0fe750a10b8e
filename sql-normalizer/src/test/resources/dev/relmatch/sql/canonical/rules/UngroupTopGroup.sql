-- fires in proof: the greatest
SELECT zone, MAX(bed_id) FROM bed GROUP BY zone ORDER BY MAX(bed_id) DESC LIMIT 1
-- expected: SELECT bed.zone, bed.bed_id FROM bed JOIN (SELECT max(bed_2.bed_id) AS max FROM bed AS bed_2) AS sub WHERE bed.bed_id = sub.max

-- does not fire: the least of the greatest
SELECT zone FROM bed GROUP BY zone ORDER BY MAX(area) LIMIT 1
-- expected: SELECT zone FROM bed GROUP BY zone ORDER BY max(area) NULLS LAST LIMIT 1

-- does not fire: NULLs come first
SELECT species FROM plant GROUP BY species ORDER BY MIN(height) LIMIT 1
-- expected: SELECT species FROM plant GROUP BY species ORDER BY min(height) LIMIT 1

-- does not fire: two groups
SELECT zone FROM bed GROUP BY zone ORDER BY MAX(area) DESC LIMIT 2
-- expected: SELECT zone FROM bed GROUP BY zone ORDER BY max(area) DESC LIMIT 2
