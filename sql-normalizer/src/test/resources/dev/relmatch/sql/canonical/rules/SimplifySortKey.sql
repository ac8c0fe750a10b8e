-- fires in proof: a negation and a day number
SELECT plant_id FROM plant ORDER BY -height, julianday(sown) DESC
-- expected: SELECT plant_id FROM plant ORDER BY height DESC NULLS FIRST, sown DESC

-- does not fire: reals round
SELECT week FROM harvest ORDER BY price + 1 DESC
-- expected: SELECT week FROM harvest ORDER BY price + 1.0 DESC

-- does not fire: text that may be no date
SELECT week FROM harvest ORDER BY julianday(picked_on) DESC
-- expected: SELECT week FROM harvest ORDER BY julianday(picked_on) DESC

-- does not fire: in postgres, a negated real may be NaN
SELECT plant_id FROM plant ORDER BY -CAST(colour AS DOUBLE PRECISION)
-- expected: SELECT plant_id FROM plant ORDER BY -CAST(colour AS DOUBLE) NULLS LAST
