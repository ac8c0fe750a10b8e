-- fires: more than none
SELECT label FROM bed WHERE (SELECT COUNT(height) FROM plant WHERE plant.bed_id = bed.bed_id) > 0
-- expected: SELECT bed.label FROM bed WHERE EXISTS (SELECT 1 FROM plant WHERE bed.bed_id = plant.bed_id AND plant.height IS NOT NULL)

-- fires: none
SELECT label FROM bed WHERE (SELECT COUNT(*) FROM plant WHERE plant.bed_id = bed.bed_id) < 1
-- expected: SELECT bed.label FROM bed WHERE NOT EXISTS (SELECT 1 FROM plant WHERE bed.bed_id = plant.bed_id)

-- does not fire: more than one
SELECT label FROM bed WHERE (SELECT COUNT(*) FROM plant WHERE plant.bed_id = bed.bed_id) > 1
-- expected: SELECT bed.label FROM bed JOIN plant WHERE bed.bed_id = plant.bed_id GROUP BY bed.bed_id HAVING count(*) > 1
