-- fires in proof: the only filter
SELECT COUNT(*) FILTER (WHERE area > 2) FROM bed
-- expected: SELECT count(*) FROM bed WHERE area > 2

-- fires in proof: an operand that may be NULL
SELECT SUM(height) FROM plant
-- expected: SELECT sum(height) FROM plant WHERE height IS NOT NULL

-- does not fire: a group would vanish
SELECT COUNT(*) FILTER (WHERE area > 2) FROM bed GROUP BY zone
-- expected: SELECT count(*) FILTER (WHERE area > 2) FROM bed GROUP BY zone

-- does not fire: another aggregate needs the rows
SELECT COUNT(*) FILTER (WHERE area > 2), COUNT(*) FROM bed
-- expected: SELECT count(*) FILTER (WHERE area > 2), count(*) FROM bed

-- fires in proof: HAVING drops the group anyway
SELECT zone FROM bed GROUP BY zone HAVING COUNT(CASE WHEN area > 2 THEN 1 END) > 1
-- expected: SELECT zone FROM bed WHERE area > 2 GROUP BY zone HAVING count(*) > 1

-- fires in proof: a left join pads the group
SELECT label, COUNT(CASE WHEN height > 1 THEN 1 END) FROM bed LEFT JOIN plant USING (bed_id) GROUP BY label
-- expected: SELECT bed.label, count(*) FILTER (WHERE plant.plant_id IS NOT NULL) FROM bed LEFT JOIN plant ON bed.bed_id = plant.bed_id AND plant.height > 1 GROUP BY bed.bed_id

-- does not fire: HAVING keeps an empty count
SELECT zone FROM bed GROUP BY zone HAVING COUNT(CASE WHEN area > 2 THEN 1 END) < 2
-- expected: SELECT zone FROM bed GROUP BY zone HAVING count(*) FILTER (WHERE area > 2) < 2
