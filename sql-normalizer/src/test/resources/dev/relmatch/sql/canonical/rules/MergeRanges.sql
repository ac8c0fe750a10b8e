-- fires: both sides of a point
SELECT plant_id FROM plant WHERE height < 3 OR height > 3
-- expected: SELECT plant_id FROM plant WHERE height <> 3

-- fires in proof: an integer bound
SELECT plant_id FROM plant WHERE height >= 3
-- expected: SELECT plant_id FROM plant WHERE height > 2

-- fires in proof: the values that a CHECK leaves
SELECT week FROM harvest WHERE grade <> 'c'
-- expected: SELECT week FROM harvest WHERE grade = 'a' OR grade = 'b'

-- does not fire: a real bound
SELECT week FROM harvest WHERE price >= 2
-- expected: SELECT week FROM harvest WHERE price >= 2

-- does not fire: every value, as an output
SELECT price < 2 OR price >= 2 FROM harvest
-- expected: SELECT price < 2 OR price >= 2 FROM harvest
