-- fires: a NOT NULL column
SELECT COUNT(species) FROM plant
-- expected: SELECT count(*) FROM plant

-- fires: a filter rejects NULL
SELECT COUNT(height) FROM plant WHERE height > 1
-- expected: SELECT count(*) FROM plant WHERE height > 1

-- fires in proof: a padded column
SELECT COUNT(plant_id), COUNT(*) FROM bed LEFT JOIN plant USING (bed_id)
-- expected: SELECT count(*) FILTER (WHERE plant.plant_id IS NOT NULL), count(*) FROM bed LEFT JOIN plant ON bed.bed_id = plant.bed_id

-- does not fire: DISTINCT
SELECT COUNT(DISTINCT species) FROM plant
-- expected: SELECT count(DISTINCT species) FROM plant
