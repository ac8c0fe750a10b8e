-- fires: NULLs last
SELECT (SELECT height FROM plant ORDER BY height DESC LIMIT 1)
-- expected: SELECT (SELECT max(height) FROM plant)

-- fires: the second value
SELECT (SELECT DISTINCT height FROM plant ORDER BY height DESC LIMIT 1 OFFSET 1)
-- expected: SELECT (SELECT max(plant.height) FROM plant WHERE plant.height < (SELECT max(plant_2.height) FROM plant AS plant_2))

-- does not fire: NULLs first
SELECT (SELECT height FROM plant ORDER BY height LIMIT 1)
-- expected: SELECT (SELECT height FROM plant ORDER BY height LIMIT 1)

-- does not fire: the second row may tie
SELECT (SELECT area FROM bed ORDER BY area DESC LIMIT 1 OFFSET 1)
-- expected: SELECT (SELECT area FROM bed ORDER BY area DESC LIMIT 1 OFFSET 1)

-- does not fire: not a scalar
SELECT area FROM bed ORDER BY area DESC LIMIT 1
-- expected: SELECT area FROM bed ORDER BY area DESC LIMIT 1
