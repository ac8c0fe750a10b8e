-- fires: constants go to the right
SELECT plant_id FROM plant WHERE 3 < height AND 'red' = colour
-- expected: SELECT plant_id FROM plant WHERE colour = 'red' AND height > 3

-- does not fire: subtraction
SELECT height - plant_id FROM plant
-- expected: SELECT height - plant_id FROM plant
