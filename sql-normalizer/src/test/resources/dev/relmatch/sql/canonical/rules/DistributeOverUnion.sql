-- fires in proof: a filter
SELECT * FROM (SELECT area AS n FROM bed UNION ALL SELECT height FROM plant) WHERE n > 2
-- expected: SELECT sub.c0 FROM (SELECT bed.area AS c0 FROM bed WHERE bed.area > 2 UNION ALL SELECT plant.height AS c0 FROM plant WHERE plant.height > 2) AS sub

-- fires in proof: a filter over UNION
SELECT * FROM (SELECT area AS n FROM bed UNION SELECT height FROM plant) WHERE n > 2
-- expected: SELECT sub.c0 FROM (SELECT bed.area AS c0 FROM bed WHERE bed.area > 2 UNION SELECT plant.height AS c0 FROM plant WHERE plant.height > 2) AS sub

-- does not fire: an output over UNION
SELECT n / 2 FROM (SELECT area AS n FROM bed UNION SELECT height FROM plant)
-- expected: SELECT sub.c0 / 2 FROM (SELECT bed.area AS c0 FROM bed UNION SELECT plant.height AS c0 FROM plant) AS sub
