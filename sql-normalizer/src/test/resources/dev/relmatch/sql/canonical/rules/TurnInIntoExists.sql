-- fires: NOT IN without NULLs
SELECT species FROM plant WHERE plant_id NOT IN (SELECT plant_id FROM harvest)
-- expected: SELECT plant.species FROM plant WHERE NOT EXISTS (SELECT 1 FROM harvest WHERE plant.plant_id = harvest.plant_id)

-- fires in proof: NOT IN with NULLs
SELECT label FROM bed WHERE bed_id NOT IN (SELECT bed_id FROM plant)
-- expected: SELECT bed.label FROM bed WHERE NOT EXISTS (SELECT 1 FROM plant WHERE bed.bed_id = plant.bed_id OR plant.bed_id IS NULL)

-- does not fire: an output that may be NULL
SELECT bed_id IN (SELECT bed_id FROM plant) FROM bed
-- expected: SELECT bed.bed_id IN (SELECT plant.bed_id FROM plant) FROM bed

-- does not fire: an aggregate cannot move
SELECT zone FROM bed GROUP BY zone HAVING COUNT(*) IN (SELECT height FROM plant)
-- expected: SELECT bed.zone FROM bed GROUP BY bed.zone HAVING count(*) IN (SELECT plant.height FROM plant)
