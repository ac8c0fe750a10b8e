-- fires in proof: unique outputs
SELECT label FROM bed WHERE area > 2 OR bed_id IN (SELECT bed_id FROM plant)
-- expected: SELECT sub.c0 FROM (SELECT bed.label AS c0 FROM bed WHERE bed.area > 2 UNION SELECT bed_2.label AS c0 FROM bed AS bed_2 JOIN plant WHERE bed_2.bed_id = plant.bed_id) AS sub

-- does not fire: outputs may repeat
SELECT zone FROM bed WHERE area > 2 OR bed_id IN (SELECT bed_id FROM plant)
-- expected: SELECT bed.zone FROM bed WHERE bed.area > 2 OR EXISTS (SELECT 1 FROM plant WHERE bed.bed_id = plant.bed_id)
