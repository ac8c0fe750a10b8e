-- fires in proof: a count for each parent
SELECT label, n FROM bed JOIN (SELECT bed_id, COUNT(*) AS n FROM plant GROUP BY bed_id) USING (bed_id)
-- expected: SELECT bed.label, count(*) FROM bed JOIN plant WHERE bed.bed_id = plant.bed_id GROUP BY bed.bed_id

-- does not fire: the other table has no key
SELECT hours, n FROM diary JOIN (SELECT bed_id, COUNT(*) AS n FROM plant GROUP BY bed_id) USING (bed_id)
-- expected: SELECT diary.hours, sub.count FROM diary JOIN (SELECT plant.bed_id, count(*) AS count FROM plant GROUP BY plant.bed_id) AS sub WHERE diary.bed_id = sub.bed_id
