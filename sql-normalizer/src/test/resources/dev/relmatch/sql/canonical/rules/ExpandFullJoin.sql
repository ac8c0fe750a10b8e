-- fires in proof: two tables
SELECT label, species FROM bed FULL JOIN plant ON bed.bed_id = plant.bed_id
-- expected: SELECT sub.c1, sub.c0 FROM (SELECT plant.species AS c0, NULL AS c1 FROM plant WHERE plant.bed_id IS NULL UNION ALL SELECT plant_2.species AS c0, bed.label AS c1 FROM bed LEFT JOIN plant AS plant_2 ON bed.bed_id = plant_2.bed_id) AS sub

-- does not fire: a choice would be made twice
SELECT label, species FROM bed FULL JOIN (SELECT * FROM plant LIMIT 1) p ON bed.bed_id = p.bed_id
-- expected: SELECT bed.label, sub.species FROM bed FULL JOIN (SELECT plant.species, plant.bed_id FROM plant LIMIT 1) AS sub ON bed.bed_id = sub.bed_id
