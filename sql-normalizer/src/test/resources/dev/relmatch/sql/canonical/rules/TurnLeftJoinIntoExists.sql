-- fires: no match
SELECT label FROM bed LEFT JOIN plant USING (bed_id) WHERE plant_id IS NULL
-- expected: SELECT bed.label FROM bed WHERE NOT EXISTS (SELECT 1 FROM plant WHERE bed.bed_id = plant.bed_id)

-- fires in proof: one match at most
SELECT species, label IS NULL FROM plant LEFT JOIN bed ON height = code
-- expected: SELECT plant.species, NOT EXISTS (SELECT 1 FROM bed WHERE plant.height = bed.code) FROM plant

-- does not fire: a nullable column
SELECT label FROM bed LEFT JOIN plant USING (bed_id) WHERE height IS NULL
-- expected: SELECT bed.label FROM bed LEFT JOIN plant ON bed.bed_id = plant.bed_id WHERE plant.height IS NULL
