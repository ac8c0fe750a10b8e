-- fires: one row
SELECT MAX(grams) FROM harvest LIMIT 1
-- expected: SELECT max(grams) FROM harvest

-- fires: a whole key
SELECT grams FROM harvest WHERE plant_id = 1 AND week = 2 LIMIT 1
-- expected: SELECT grams FROM harvest WHERE plant_id = 1 AND week = 2

-- does not fire: half a key
SELECT grams FROM harvest WHERE plant_id = 1 LIMIT 1
-- expected: SELECT grams FROM harvest WHERE plant_id = 1 LIMIT 1

-- does not fire: an OFFSET
SELECT MAX(grams) FROM harvest LIMIT 1 OFFSET 1
-- expected: SELECT max(grams) FROM harvest LIMIT 1 OFFSET 1
