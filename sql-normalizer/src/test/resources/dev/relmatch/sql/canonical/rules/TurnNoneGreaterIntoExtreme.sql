-- fires in proof: the greatest
SELECT label FROM bed b WHERE NOT EXISTS (SELECT 1 FROM bed o WHERE o.area > b.area)
-- expected: SELECT bed.label FROM bed JOIN (SELECT max(bed_2.area) AS max FROM bed AS bed_2) AS sub WHERE bed.area = sub.max

-- does not fire: nothing is greater than NULL
SELECT species FROM plant p WHERE NOT EXISTS (SELECT 1 FROM plant o WHERE o.height > p.height)
-- expected: SELECT plant.species FROM plant WHERE NOT EXISTS (SELECT 1 FROM plant AS plant_2 WHERE plant.height < plant_2.height)

-- does not fire: the row is not among the others
SELECT label FROM bed b WHERE NOT EXISTS (SELECT 1 FROM bed o WHERE o.area > b.area AND o.zone = 'a')
-- expected: SELECT bed.label FROM bed WHERE NOT EXISTS (SELECT 1 FROM bed AS bed_2 WHERE bed.area < bed_2.area AND bed_2.zone = 'a')
