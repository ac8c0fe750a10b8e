-- fires: a count
SELECT COUNT(species), COUNT(*) FROM bed LEFT JOIN plant USING (bed_id)
-- expected: SELECT count(plant.plant_id), count(*) FROM bed LEFT JOIN plant ON bed.bed_id = plant.bed_id

-- does not fire: a nullable column
SELECT COUNT(height), COUNT(*) FROM bed LEFT JOIN plant USING (bed_id)
-- expected: SELECT count(*) FILTER (WHERE plant.height IS NOT NULL), count(*) FROM bed LEFT JOIN plant ON bed.bed_id = plant.bed_id
