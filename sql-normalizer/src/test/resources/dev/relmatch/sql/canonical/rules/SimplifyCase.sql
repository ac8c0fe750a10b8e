-- fires: dead and equal branches
SELECT CASE WHEN 0 THEN 'a' WHEN area > 5 THEN 'b' WHEN zone = 'a' THEN 'b' ELSE 'c' END FROM bed
-- expected: SELECT CASE WHEN zone = 'a' OR area > 5 THEN 'b' ELSE 'c' END FROM bed

-- fires in proof: branches change places
SELECT CASE WHEN area > 5 THEN 'z' ELSE 'a' END FROM bed
-- expected: SELECT CASE WHEN area < 6 THEN 'a' ELSE 'z' END FROM bed

-- does not fire: the condition may be NULL
SELECT CASE WHEN height > 5 THEN 'z' ELSE 'a' END FROM plant
-- expected: SELECT CASE WHEN height > 5 THEN 'z' ELSE 'a' END FROM plant
