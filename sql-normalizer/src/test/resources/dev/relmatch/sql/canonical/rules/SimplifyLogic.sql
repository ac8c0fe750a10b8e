-- fires: an absorbed alternative
SELECT height > 1 OR (height > 1 AND colour = 'red') FROM plant
-- expected: SELECT height > 1 FROM plant

-- does not fire: a test or its opposite may be NULL
SELECT height > bed_id OR height <= bed_id FROM plant
-- expected: SELECT height <= bed_id OR height > bed_id FROM plant

-- does not fire: NULL is not FALSE in an output
SELECT height > bed_id OR NULL FROM plant
-- expected: SELECT height > bed_id OR NULL FROM plant
