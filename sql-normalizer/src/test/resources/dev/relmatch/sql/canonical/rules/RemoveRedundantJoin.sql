-- fires: under DISTINCT
SELECT DISTINCT a.colour FROM plant a JOIN plant b ON a.height = b.height
-- expected: SELECT DISTINCT colour FROM plant WHERE height IS NOT NULL

-- does not fire: repeats count
SELECT a.colour FROM plant a JOIN plant b ON a.height = b.height
-- expected: SELECT plant_2.colour FROM plant JOIN plant AS plant_2 WHERE plant.height = plant_2.height

-- does not fire: the other row differs
SELECT DISTINCT a.colour FROM plant a JOIN plant b ON a.height < b.height
-- expected: SELECT DISTINCT plant.colour FROM plant JOIN plant AS plant_2 WHERE plant.height < plant_2.height

-- does not fire: both are read
SELECT DISTINCT a.colour, b.species FROM plant a JOIN plant b ON a.height = b.height
-- expected: SELECT DISTINCT plant.colour, plant_2.species FROM plant JOIN plant AS plant_2 WHERE plant.height = plant_2.height
