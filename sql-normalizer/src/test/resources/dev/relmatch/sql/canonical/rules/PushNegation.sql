-- fires: through OR
SELECT plant_id FROM plant WHERE NOT (height > 1 OR colour = 'red')
-- expected: SELECT plant_id FROM plant WHERE colour <> 'red' AND height <= 1

-- does not fire: LIKE has no opposite
SELECT plant_id FROM plant WHERE colour NOT LIKE 'r%'
-- expected: SELECT plant_id FROM plant WHERE colour NOT LIKE 'r%'
