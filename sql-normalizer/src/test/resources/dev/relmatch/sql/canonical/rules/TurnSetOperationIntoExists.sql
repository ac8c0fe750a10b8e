-- fires in proof: EXCEPT
SELECT zone FROM bed EXCEPT SELECT colour FROM plant
-- expected: SELECT DISTINCT bed.zone FROM bed WHERE NOT EXISTS (SELECT 1 FROM plant WHERE bed.zone IS plant.colour)

-- fires in proof: INTERSECT
SELECT zone FROM bed INTERSECT SELECT colour FROM plant
-- expected: SELECT DISTINCT bed.zone FROM bed JOIN plant WHERE bed.zone IS plant.colour

-- does not fire: UNION
SELECT zone FROM bed UNION SELECT colour FROM plant
-- expected: SELECT sub.c0 FROM (SELECT bed.zone AS c0 FROM bed UNION SELECT plant.colour AS c0 FROM plant) AS sub
