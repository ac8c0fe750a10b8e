-- fires: NULLIF of the divisor
SELECT plant_id / NULLIF(height, 0) FROM plant
-- expected: SELECT plant_id / height FROM plant

-- fires: a CASE around the division
SELECT CASE WHEN area > 0 AND code <> 0 THEN 1 END, CASE WHEN code <> 0 THEN area / code END FROM bed
-- expected: SELECT CASE WHEN code <> 0 THEN 1 END, area / code FROM bed

-- does not fire: a guard that drops negative divisors too
SELECT CASE WHEN height > 0 THEN plant_id / height END FROM plant
-- expected: SELECT CASE WHEN height > 0 THEN plant_id / height END FROM plant

-- does not fire: zero instead of NULL
SELECT CASE WHEN height = 0 THEN 0 ELSE plant_id / height END FROM plant
-- expected: SELECT CASE WHEN height = 0 THEN 0 ELSE plant_id / height END FROM plant
