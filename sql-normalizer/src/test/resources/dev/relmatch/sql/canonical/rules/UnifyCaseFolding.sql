-- fires in proof: UPPER and INSTR
SELECT plant_id FROM plant WHERE UPPER(species) = 'A' OR INSTR(LOWER(colour), 'a') > 0
-- expected: SELECT plant_id FROM plant WHERE colour LIKE '%a%' OR species COLLATE nocase = 'a' COLLATE nocase

-- does not fire: a constant in the other case
SELECT plant_id FROM plant WHERE UPPER(species) = 'a'
-- expected: SELECT plant_id FROM plant WHERE upper(species) = 'a'

-- does not fire: INSTR sees case
SELECT plant_id FROM plant WHERE INSTR(colour, 'a') > 0
-- expected: SELECT plant_id FROM plant WHERE instr(colour, 'a') > 0
