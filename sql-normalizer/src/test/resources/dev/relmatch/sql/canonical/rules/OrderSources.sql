-- fires: by place in the schema
SELECT label, species FROM plant, bed
-- expected: SELECT bed.label, plant.species FROM bed JOIN plant

-- fires: one table by its part
SELECT b.species FROM plant b, plant a WHERE a.height > b.height
-- expected: SELECT plant_2.species FROM plant JOIN plant AS plant_2 WHERE plant.height > plant_2.height

-- does not fire: a left join stays behind
SELECT label FROM plant LEFT JOIN bed USING (bed_id)
-- expected: SELECT bed.label FROM plant LEFT JOIN bed ON plant.bed_id = bed.bed_id
