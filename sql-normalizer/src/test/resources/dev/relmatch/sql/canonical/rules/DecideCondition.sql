-- fires: a weaker bound
SELECT plant_id FROM plant WHERE height > 4 AND height > 1
-- expected: SELECT plant_id FROM plant WHERE height > 4

-- fires: NOT NULL and CHECK
SELECT bed_id FROM bed WHERE label IS NOT NULL AND area > 0
-- expected: SELECT bed_id FROM bed

-- fires: a CHECK lets NULL pass
SELECT week FROM harvest WHERE grade <> 'z'
-- expected: SELECT week FROM harvest WHERE grade IS NOT NULL

-- does not fire: a padded column may be NULL
SELECT species IS NULL FROM bed LEFT JOIN plant USING (bed_id)
-- expected: SELECT plant.plant_id IS NULL FROM bed LEFT JOIN plant ON bed.bed_id = plant.bed_id

-- does not fire: a nullable column against itself, as an output
SELECT height = height FROM plant
-- expected: SELECT height = height FROM plant

-- does not fire: a bare column of no rows
SELECT species IS NULL, COUNT(*) FROM plant
-- expected: SELECT species IS NULL, count(*) FROM plant
