-- fires in proof: integers
SELECT AVG(height) FROM plant
-- expected: SELECT CAST(sum(height) AS REAL) / count(*) FROM plant WHERE height IS NOT NULL

-- does not fire: a running average
SELECT AVG(height) OVER (ORDER BY plant_id) FROM plant
-- expected: SELECT avg(height) OVER (ORDER BY plant_id) FROM plant
