-- fires in proof: into filters and outputs
SELECT height + 1 FROM plant WHERE height = 2 AND plant_id > height
-- expected: SELECT 3 FROM plant WHERE plant_id > 2 AND height = 2

-- does not fire: an integer for a real
SELECT price / 2 FROM harvest WHERE price = 1
-- expected: SELECT price / 2.0 FROM harvest WHERE price = 1

-- does not fire: a bare column of no rows
SELECT height + 1, COUNT(*) FROM plant WHERE height = 2
-- expected: SELECT height + 1, count(*) FROM plant WHERE height = 2
