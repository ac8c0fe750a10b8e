-- fires: a count above zero
SELECT label FROM bed LEFT JOIN plant USING (bed_id) GROUP BY bed.bed_id HAVING COUNT(plant_id) > 1
-- expected: SELECT bed.label FROM bed JOIN plant WHERE bed.bed_id = plant.bed_id GROUP BY bed.bed_id HAVING count(*) > 1

-- fires: a count of zero
SELECT label FROM bed LEFT JOIN plant USING (bed_id) GROUP BY bed.bed_id HAVING COUNT(plant_id) = 0
-- expected: SELECT bed.label FROM bed WHERE NOT EXISTS (SELECT 1 FROM plant WHERE bed.bed_id = plant.bed_id) GROUP BY bed.bed_id HAVING count(NULL) = 0

-- does not fire: zero passes
SELECT label FROM bed LEFT JOIN plant USING (bed_id) GROUP BY bed.bed_id HAVING COUNT(plant_id) < 2
-- expected: SELECT bed.label FROM bed LEFT JOIN plant ON bed.bed_id = plant.bed_id GROUP BY bed.bed_id HAVING count(*) FILTER (WHERE plant.plant_id IS NOT NULL) < 2

-- does not fire: padded rows share a group and are counted
SELECT COUNT(*) FROM bed LEFT JOIN plant USING (bed_id) GROUP BY zone HAVING COUNT(plant_id) > 0
-- expected: SELECT count(*) FROM bed LEFT JOIN plant ON bed.bed_id = plant.bed_id GROUP BY bed.zone HAVING count(*) FILTER (WHERE plant.plant_id IS NOT NULL) > 0
