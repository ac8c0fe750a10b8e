-- fires: LOWER under LIKE
SELECT plant_id FROM plant WHERE LOWER(species) LIKE '%Re%'
-- expected: SELECT plant_id FROM plant WHERE species LIKE '%Re%'

-- fires in proof: no wildcard and no letter
SELECT plant_id FROM plant WHERE species LIKE '1'
-- expected: SELECT plant_id FROM plant WHERE species = '1'

-- does not fire: a lower-case pattern
SELECT plant_id FROM plant WHERE species LIKE 'r_d'
-- expected: SELECT plant_id FROM plant WHERE species LIKE 'r_d'
