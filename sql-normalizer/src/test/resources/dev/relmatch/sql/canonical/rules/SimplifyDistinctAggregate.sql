-- fires: a nullable unique column
SELECT COUNT(DISTINCT code) FROM bed
-- expected: SELECT count(code) FROM bed

-- fires: another key of the table
SELECT COUNT(DISTINCT label) FROM bed JOIN plant USING (bed_id)
-- expected: SELECT count(DISTINCT bed_id) FROM plant WHERE bed_id IS NOT NULL

-- does not fire: half a key
SELECT COUNT(DISTINCT week) FROM harvest
-- expected: SELECT count(DISTINCT week) FROM harvest
