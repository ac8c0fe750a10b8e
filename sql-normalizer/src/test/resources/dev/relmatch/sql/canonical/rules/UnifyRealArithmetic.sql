-- fires: times 1.0
SELECT height * 1.0 / plant_id, CAST(height AS REAL) * 100 FROM plant
-- expected: SELECT CAST(height AS REAL) / plant_id, height * 100.0 FROM plant

-- does not fire: a cast after an integer division
SELECT CAST(height / plant_id AS REAL) FROM plant
-- expected: SELECT CAST(height / plant_id AS REAL) FROM plant
