-- fires: on a key
SELECT species FROM plant LEFT JOIN bed USING (bed_id)
-- expected: SELECT species FROM plant

-- fires: under DISTINCT
SELECT DISTINCT zone FROM bed LEFT JOIN plant USING (bed_id)
-- expected: SELECT DISTINCT zone FROM bed

-- does not fire: several matches
SELECT zone FROM bed LEFT JOIN plant USING (bed_id)
-- expected: SELECT bed.zone FROM bed LEFT JOIN plant ON bed.bed_id = plant.bed_id
