-- fires: a unique column
SELECT DISTINCT label, zone FROM bed
-- expected: SELECT label, zone FROM bed

-- fires: the rest of a key
SELECT DISTINCT week FROM harvest WHERE plant_id = 1
-- expected: SELECT week FROM harvest WHERE plant_id = 1

-- does not fire: a nullable unique column
SELECT DISTINCT code FROM bed
-- expected: SELECT DISTINCT code FROM bed

-- does not fire: a join repeats the key
SELECT DISTINCT label FROM bed JOIN plant USING (bed_id)
-- expected: SELECT DISTINCT bed.label FROM bed JOIN plant WHERE bed.bed_id = plant.bed_id

-- does not fire: a hidden sort key before LIMIT 1
SELECT DISTINCT zone FROM bed ORDER BY area LIMIT 1
-- expected: SELECT DISTINCT zone FROM bed ORDER BY area NULLS LAST LIMIT 1
