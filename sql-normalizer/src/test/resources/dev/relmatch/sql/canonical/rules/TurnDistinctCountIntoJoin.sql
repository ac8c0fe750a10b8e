-- fires in proof: two texts
SELECT bed_id FROM plant WHERE species IN ('a', 'b') GROUP BY bed_id HAVING COUNT(DISTINCT species) = 2
-- expected: SELECT DISTINCT plant.bed_id FROM plant JOIN plant AS plant_2 WHERE plant.species = 'a' AND plant.bed_id IS plant_2.bed_id AND plant_2.species = 'b'

-- fires in proof: two neighbouring integers
SELECT plant_id FROM harvest WHERE grams IN (1, 2) GROUP BY plant_id HAVING COUNT(DISTINCT grams) > 1
-- expected: SELECT DISTINCT harvest.plant_id FROM harvest JOIN harvest AS harvest_2 WHERE harvest.plant_id = harvest_2.plant_id AND harvest.grams = 2 AND harvest_2.grams = 1

-- does not fire: two of three
SELECT bed_id FROM plant WHERE species IN ('a', 'b', 'A') GROUP BY bed_id HAVING COUNT(DISTINCT species) = 2
-- expected: SELECT bed_id FROM plant WHERE species = 'A' OR species = 'a' OR species = 'b' GROUP BY bed_id HAVING count(DISTINCT species) = 2

-- does not fire: not DISTINCT
SELECT bed_id FROM plant WHERE species IN ('a', 'b') GROUP BY bed_id HAVING COUNT(species) = 2
-- expected: SELECT bed_id FROM plant WHERE species = 'a' OR species = 'b' GROUP BY bed_id HAVING count(*) = 2
