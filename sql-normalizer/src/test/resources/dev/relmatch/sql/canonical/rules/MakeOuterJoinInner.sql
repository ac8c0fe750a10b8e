-- fires: WHERE rejects NULL
SELECT label FROM bed LEFT JOIN plant USING (bed_id) WHERE height > 1
-- expected: SELECT bed.label FROM bed JOIN plant WHERE bed.bed_id = plant.bed_id AND plant.height > 1

-- fires: a foreign key that is never NULL
SELECT species FROM harvest LEFT JOIN plant USING (plant_id)
-- expected: SELECT plant.species FROM plant JOIN harvest WHERE plant.plant_id = harvest.plant_id

-- fires: a full join loses a side
SELECT species FROM bed FULL JOIN plant ON bed.bed_id = plant.bed_id WHERE area > 1
-- expected: SELECT plant.species FROM bed LEFT JOIN plant ON bed.bed_id = plant.bed_id WHERE bed.area > 1

-- does not fire: a nullable foreign key
SELECT label FROM plant LEFT JOIN bed USING (bed_id)
-- expected: SELECT bed.label FROM plant LEFT JOIN bed ON plant.bed_id = bed.bed_id

-- does not fire: a further condition in ON
SELECT species FROM harvest h LEFT JOIN plant p ON h.plant_id = p.plant_id AND height > 1
-- expected: SELECT plant.species FROM harvest LEFT JOIN plant ON harvest.plant_id = plant.plant_id AND plant.height > 1

-- does not fire: an alternative passes NULL
SELECT label FROM bed LEFT JOIN plant USING (bed_id) WHERE height > 1 OR area > 1
-- expected: SELECT bed.label FROM bed LEFT JOIN plant ON bed.bed_id = plant.bed_id WHERE bed.area > 1 OR plant.height > 1
