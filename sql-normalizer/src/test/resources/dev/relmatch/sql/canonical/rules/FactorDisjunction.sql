-- fires: a shared conjunct
SELECT bed_id FROM bed WHERE (area > 2 AND zone = 'a') OR (area > 2 AND code = 1)
-- expected: SELECT bed_id FROM bed WHERE area > 2 AND (zone = 'a' OR code = 1)

-- does not fire: shared by only some
SELECT bed_id FROM bed WHERE (area > 2 AND zone = 'a') OR (area > 2 AND code = 1) OR label = 'b'
-- expected: SELECT bed_id FROM bed WHERE label = 'b' OR zone = 'a' AND area > 2 OR area > 2 AND code = 1
