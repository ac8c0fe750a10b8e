-- fires: several rows
SELECT (SELECT label FROM bed ORDER BY area, bed_id)
-- expected: SELECT (SELECT label FROM bed ORDER BY area, bed_id LIMIT 1)

-- does not fire: one row
SELECT (SELECT label FROM bed WHERE bed_id = 1)
-- expected: SELECT (SELECT label FROM bed WHERE bed_id = 1)
