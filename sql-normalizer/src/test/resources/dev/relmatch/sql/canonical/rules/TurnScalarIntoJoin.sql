-- fires in proof: an aggregate
SELECT label FROM bed WHERE area = (SELECT MAX(area) FROM bed)
-- expected: SELECT bed.label FROM bed JOIN (SELECT max(bed_2.area) AS max FROM bed AS bed_2) AS sub WHERE bed.area = sub.max

-- fires in proof: a look-up by key
SELECT species, (SELECT label FROM bed WHERE bed.bed_id = plant.bed_id) FROM plant
-- expected: SELECT plant.species, bed.label FROM plant LEFT JOIN bed ON plant.bed_id = bed.bed_id

-- does not fire: no row must read as NULL
SELECT species, (SELECT label FROM bed ORDER BY area, bed_id LIMIT 1) FROM plant
-- expected: SELECT plant.species, (SELECT bed.label FROM bed ORDER BY bed.area NULLS LAST, bed.bed_id NULLS LAST LIMIT 1) FROM plant
