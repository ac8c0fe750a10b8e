-- fires: on a key
SELECT grams FROM harvest WHERE plant_id IN (SELECT plant_id FROM plant WHERE height > 1)
-- expected: SELECT harvest.grams FROM plant JOIN harvest WHERE plant.plant_id = harvest.plant_id AND plant.height > 1

-- fires: under MAX
SELECT MAX(area) FROM bed WHERE bed_id IN (SELECT bed_id FROM plant)
-- expected: SELECT max(bed.area) FROM bed JOIN plant WHERE bed.bed_id = plant.bed_id

-- fires in proof: grouped by the outer key
SELECT SUM(area) FROM bed WHERE bed_id IN (SELECT bed_id FROM plant)
-- expected: SELECT sum(sub.area) FROM (SELECT bed.area FROM bed JOIN plant WHERE bed.bed_id = plant.bed_id GROUP BY bed.bed_id) AS sub

-- does not fire: the outer table has no key
SELECT hours FROM diary WHERE bed_id IN (SELECT bed_id FROM plant)
-- expected: SELECT diary.hours FROM diary WHERE EXISTS (SELECT 1 FROM plant WHERE diary.bed_id = plant.bed_id)
