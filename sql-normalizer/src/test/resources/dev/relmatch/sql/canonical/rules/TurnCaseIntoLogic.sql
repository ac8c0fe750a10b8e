-- fires in proof: a filter on a label
SELECT plant_id FROM plant WHERE CASE WHEN height > 2 THEN 'big' ELSE 'small' END = 'small'
-- expected: SELECT plant_id FROM plant WHERE height IS NULL OR height < 3

-- fires in proof: a filter on COALESCE
SELECT plant_id FROM plant WHERE COALESCE(height, 0) < 2
-- expected: SELECT plant_id FROM plant WHERE height IS NULL OR height < 2

-- does not fire: an output may be NULL
SELECT CASE WHEN height > 2 THEN 'big' END = 'big' FROM plant
-- expected: SELECT CASE WHEN height > 2 THEN 'big' END = 'big' FROM plant
