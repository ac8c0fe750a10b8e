-- fires: never NULL
SELECT grams FROM harvest JOIN plant USING (plant_id)
-- expected: SELECT grams FROM harvest

-- fires: nullable
SELECT bed.bed_id FROM plant JOIN bed USING (bed_id)
-- expected: SELECT bed_id FROM plant WHERE bed_id IS NOT NULL

-- fires: text that refers to an integer
SELECT plant_id FROM diary JOIN plant ON tag = plant_id
-- expected: SELECT tag FROM diary WHERE tag IS NOT NULL

-- does not fire: no foreign key
SELECT hours FROM diary JOIN bed USING (bed_id)
-- expected: SELECT diary.hours FROM bed JOIN diary WHERE bed.bed_id = diary.bed_id

-- does not fire: the parent is filtered
SELECT grams FROM harvest JOIN plant USING (plant_id) WHERE height > 1
-- expected: SELECT harvest.grams FROM plant JOIN harvest WHERE plant.plant_id = harvest.plant_id AND plant.height > 1
