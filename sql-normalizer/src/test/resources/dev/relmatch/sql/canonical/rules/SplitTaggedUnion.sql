-- fires in proof: distinct tags
SELECT 'bed', area FROM bed UNION SELECT 'plant', height FROM plant
-- expected: SELECT sub.c0, sub.c1 FROM (SELECT DISTINCT 'bed' AS c0, bed.area AS c1 FROM bed UNION ALL SELECT DISTINCT 'plant' AS c0, plant.height AS c1 FROM plant) AS sub

-- does not fire: tags that a collation may merge
SELECT 'bed', area FROM bed UNION SELECT 'BED', height FROM plant
-- expected: SELECT sub.c0, sub.c1 FROM (SELECT 'bed' AS c0, bed.area AS c1 FROM bed UNION SELECT 'BED' AS c0, plant.height AS c1 FROM plant) AS sub

-- does not fire: one tag twice
SELECT 1, area FROM bed UNION SELECT 1, height FROM plant
-- expected: SELECT sub.c0, sub.c1 FROM (SELECT 1 AS c0, bed.area AS c1 FROM bed UNION SELECT 1 AS c0, plant.height AS c1 FROM plant) AS sub
