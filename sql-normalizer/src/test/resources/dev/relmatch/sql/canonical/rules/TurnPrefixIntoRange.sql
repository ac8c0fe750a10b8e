-- fires in proof: digits
SELECT week FROM harvest WHERE picked_on LIKE '2021%'
-- expected: SELECT week FROM harvest WHERE picked_on >= '2021' AND picked_on < '2022'

-- fires in proof: a leading substring
SELECT week FROM harvest WHERE substr(picked_on, 1, 4) <= '2020'
-- expected: SELECT week FROM harvest WHERE picked_on < '2021'

-- does not fire: LIKE ignores the case of letters
SELECT plant_id FROM plant WHERE species LIKE 'a%'
-- expected: SELECT plant_id FROM plant WHERE species LIKE 'a%'

-- does not fire: a substring of another length
SELECT week FROM harvest WHERE substr(picked_on, 1, 5) = '2021'
-- expected: SELECT week FROM harvest WHERE substr(picked_on, 1, 5) = '2021'
