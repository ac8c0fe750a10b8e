-- fires in proof: above the least
SELECT label FROM bed WHERE area > (SELECT MIN(height) FROM plant)
-- expected: SELECT DISTINCT bed.label FROM bed JOIN plant WHERE bed.area > plant.height

-- fires in proof: not the greatest of its own table
SELECT species FROM plant WHERE height <> (SELECT MAX(height) FROM plant)
-- expected: SELECT plant_2.species FROM plant JOIN plant AS plant_2 WHERE plant.height > plant_2.height GROUP BY plant_2.plant_id

-- does not fire: not the greatest of other rows
SELECT species FROM plant WHERE height <> (SELECT MAX(height) FROM plant WHERE colour = 'a')
-- expected: SELECT plant.species FROM plant JOIN (SELECT max(plant_2.height) AS max FROM plant AS plant_2 WHERE plant_2.colour = 'a' AND plant_2.height IS NOT NULL) AS sub WHERE plant.height <> sub.max

-- does not fire: above the greatest
SELECT label FROM bed WHERE area > (SELECT MAX(height) FROM plant)
-- expected: SELECT bed.label FROM bed JOIN (SELECT max(plant.height) AS max FROM plant WHERE plant.height IS NOT NULL) AS sub WHERE bed.area > sub.max
