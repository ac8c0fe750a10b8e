-- fires in proof: integers
SELECT plant_id + height + bed_id FROM plant
-- expected: SELECT plant_id + (height + bed_id) FROM plant

-- fires in proof: concatenation
SELECT (species || colour) || sown FROM plant
-- expected: SELECT species || (colour || sown) FROM plant

-- does not fire: reals round
SELECT price + week + grams FROM harvest
-- expected: SELECT grams + (week + price) FROM harvest
