-- fires: no FROM, and a row for certain
SELECT plant_id FROM plant WHERE height > (SELECT 1) AND EXISTS (SELECT COUNT(*) FROM bed)
-- expected: SELECT plant_id FROM plant WHERE height > 1

-- does not fire: a group may be missing
SELECT EXISTS (SELECT COUNT(*) FROM bed GROUP BY zone HAVING COUNT(*) > 1)
-- expected: SELECT EXISTS (SELECT 1 FROM bed GROUP BY zone HAVING count(*) > 1)

-- fires in proof: the only group
SELECT label FROM bed WHERE EXISTS (SELECT 1 FROM plant WHERE plant.bed_id = bed.bed_id GROUP BY plant.bed_id HAVING COUNT(*) < 3)
-- expected: SELECT bed.label FROM bed JOIN plant WHERE bed.bed_id = plant.bed_id GROUP BY bed.bed_id HAVING count(*) < 3
