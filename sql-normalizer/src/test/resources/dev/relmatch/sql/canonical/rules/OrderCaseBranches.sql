-- fires in proof: overlapping ranges
SELECT CASE WHEN area > 5 THEN 'c' WHEN area > 2 THEN 'b' ELSE 'a' END FROM bed
-- expected: SELECT CASE WHEN area < 3 THEN 'a' WHEN area > 2 AND area < 6 THEN 'b' ELSE 'c' END FROM bed

-- fires in proof: NULL keeps its ELSE
SELECT CASE WHEN height > 5 THEN 'c' WHEN height > 2 THEN 'b' ELSE 'a' END FROM plant
-- expected: SELECT CASE WHEN height > 2 AND height < 6 THEN 'b' WHEN height > 5 THEN 'c' ELSE 'a' END FROM plant

-- does not fire: two terms
SELECT CASE WHEN area > 5 THEN 'c' WHEN code > 2 THEN 'b' ELSE 'a' END FROM bed
-- expected: SELECT CASE WHEN area > 5 THEN 'c' WHEN code > 2 THEN 'b' ELSE 'a' END FROM bed
