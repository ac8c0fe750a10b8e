-- fires in proof: an added constant
SELECT plant_id FROM plant WHERE height + 5 > 7
-- expected: SELECT plant_id FROM plant WHERE height > 2

-- fires in proof: a difference against zero
SELECT plant_id FROM plant WHERE height - bed_id > 0
-- expected: SELECT plant_id FROM plant WHERE height > bed_id

-- does not fire: reals round
SELECT week FROM harvest WHERE price + 5 > 7
-- expected: SELECT week FROM harvest WHERE price + 5.0 > 7

-- does not fire: in mysql, an unsigned difference may fail
SELECT plant_id FROM plant WHERE CAST(height AS UNSIGNED) - 5 < 0
-- expected: SELECT plant_id FROM plant WHERE CAST(height AS UNSIGNED) - 5 < 0
