-- fires: to the primary key
SELECT zone, COUNT(*) FROM bed JOIN plant USING (bed_id) GROUP BY label, zone
-- expected: SELECT bed.zone, count(*) FROM bed JOIN plant WHERE bed.bed_id = plant.bed_id GROUP BY bed.bed_id

-- does not fire: a nullable unique column
SELECT COUNT(*) FROM bed GROUP BY zone, code
-- expected: SELECT count(*) FROM bed GROUP BY zone, code
