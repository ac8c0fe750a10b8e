-- fires in proof: the maximum of the largest values
SELECT MAX(height) FROM (SELECT height FROM plant ORDER BY height DESC LIMIT 1) t
-- expected: SELECT max(height) FROM plant WHERE height IS NOT NULL

-- does not fire: NULLs sort first
SELECT MIN(height) FROM (SELECT height FROM plant ORDER BY height LIMIT 1) t
-- expected: SELECT min(sub.height) FROM (SELECT plant.height FROM plant ORDER BY plant.height LIMIT 1) AS sub

-- does not fire: the minimum of the largest values
SELECT MIN(area) FROM (SELECT area FROM bed ORDER BY area DESC LIMIT 2) t
-- expected: SELECT min(sub.area) FROM (SELECT bed.area FROM bed ORDER BY bed.area DESC LIMIT 2) AS sub
