-- fires: a count of the whole partition
SELECT COUNT(species) OVER (PARTITION BY bed_id, colour ORDER BY height ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) FROM plant
-- expected: SELECT count(*) OVER (PARTITION BY colour, bed_id) FROM plant

-- does not fire: a running count of a nullable column
SELECT COUNT(height) OVER (ORDER BY bed_id) FROM plant
-- expected: SELECT count(height) OVER (ORDER BY bed_id) FROM plant

-- does not fire: a test around the window says nothing of other rows
SELECT CASE WHEN height > 0 THEN COUNT(height) OVER (ORDER BY bed_id) END FROM plant
-- expected: SELECT CASE WHEN height > 0 THEN count(height) OVER (ORDER BY bed_id) END FROM plant
