-- fires in proof: a correlated count
SELECT label, (SELECT COUNT(*) FROM plant WHERE plant.bed_id = bed.bed_id) FROM bed
-- expected: SELECT bed.label, count(*) FILTER (WHERE plant.plant_id IS NOT NULL) FROM bed LEFT JOIN plant ON bed.bed_id = plant.bed_id GROUP BY bed.bed_id

-- fires in proof: a grouped table
SELECT label, n FROM bed LEFT JOIN (SELECT bed_id, COUNT(*) AS n FROM plant GROUP BY bed_id) USING (bed_id)
-- expected: SELECT bed.label, CASE WHEN count(*) FILTER (WHERE plant.plant_id IS NOT NULL) > 0 THEN count(*) FILTER (WHERE plant.plant_id IS NOT NULL) END FROM bed LEFT JOIN plant ON bed.bed_id = plant.bed_id GROUP BY bed.bed_id

-- does not fire: several groups match
SELECT label, n FROM bed LEFT JOIN (SELECT bed_id, COUNT(*) AS n FROM plant GROUP BY bed_id, colour) USING (bed_id)
-- expected: SELECT bed.label, sub.count FROM bed LEFT JOIN (SELECT plant.bed_id, count(*) AS count FROM plant GROUP BY plant.colour, plant.bed_id) AS sub ON bed.bed_id = sub.bed_id

-- does not fire: the outer table has no key
SELECT (SELECT COUNT(*) FROM plant WHERE plant.bed_id = diary.bed_id) FROM diary
-- expected: SELECT (SELECT count(*) FROM plant WHERE diary.bed_id = plant.bed_id) FROM diary
