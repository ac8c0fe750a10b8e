-- fires: on the primary key
SELECT a.label FROM bed a JOIN bed b ON a.bed_id = b.bed_id WHERE b.area > 2
-- expected: SELECT label FROM bed WHERE area > 2

-- fires: a nullable unique column keeps its filter
SELECT a.label FROM bed a JOIN bed b ON a.code = b.code
-- expected: SELECT label FROM bed WHERE code IS NOT NULL

-- does not fire: half a key
SELECT a.grams FROM harvest a JOIN harvest b ON a.plant_id = b.plant_id
-- expected: SELECT harvest.grams FROM harvest JOIN harvest AS harvest_2 WHERE harvest.plant_id = harvest_2.plant_id

-- does not fire: NULL matches NULL
SELECT a.label FROM bed a JOIN bed b ON a.code IS b.code
-- expected: SELECT bed.label FROM bed JOIN bed AS bed_2 WHERE bed.code IS bed_2.code
