-- fires: the first rows
SELECT label FROM (SELECT label, ROW_NUMBER() OVER (ORDER BY bed_id DESC) AS r FROM bed) WHERE r <= 2 ORDER BY r
-- expected: SELECT label FROM bed ORDER BY bed_id DESC LIMIT 2

-- fires in proof: the first rank of each partition
SELECT label FROM (SELECT label, RANK() OVER (PARTITION BY zone ORDER BY area DESC) AS r FROM bed) WHERE r = 1
-- expected: SELECT bed.label FROM bed JOIN bed AS bed_2 WHERE bed.zone IS bed_2.zone GROUP BY bed.bed_id HAVING bed.area = max(bed_2.area)

-- does not fire: the number is read
SELECT label, r FROM (SELECT label, ROW_NUMBER() OVER (ORDER BY bed_id) AS r FROM bed) WHERE r <= 2
-- expected: SELECT sub.label, sub.value FROM (SELECT bed.label, row_number() OVER (ORDER BY bed.bed_id) AS value FROM bed) AS sub WHERE sub.value < 3

-- does not fire: ranks tie
SELECT label FROM (SELECT label, RANK() OVER (ORDER BY area) AS r FROM bed) WHERE r <= 2
-- expected: SELECT sub.label FROM (SELECT bed.label, rank() OVER (ORDER BY bed.area) AS value FROM bed) AS sub WHERE sub.value < 3

-- does not fire: NULL can rank first
SELECT species FROM (SELECT species, RANK() OVER (ORDER BY height) AS r FROM plant) WHERE r = 1
-- expected: SELECT sub.species FROM (SELECT plant.species, rank() OVER (ORDER BY plant.height) AS value FROM plant) AS sub WHERE sub.value = 1
