-- fires: a year as a number
SELECT week FROM harvest WHERE CAST(strftime('%Y', picked_on) AS INTEGER) >= 2021
-- expected: SELECT week FROM harvest WHERE strftime('%Y', picked_on) >= '2021'

-- fires: a month gets its zero
SELECT week FROM harvest WHERE CAST(strftime('%m', picked_on) AS INTEGER) = 6
-- expected: SELECT week FROM harvest WHERE strftime('%m', picked_on) = '06'

-- does not fire: any other text
SELECT week FROM harvest WHERE CAST(substr(picked_on, 1, 4) AS INTEGER) = 2021
-- expected: SELECT week FROM harvest WHERE CAST(substr(picked_on, 1, 4) AS INTEGER) = 2021
