-- fires in proof: the year of a DATE
SELECT plant_id FROM plant WHERE strftime('%Y', sown) = '2021'
-- expected: SELECT plant_id FROM plant WHERE sown >= '2021-01-01' AND sown < '2022-01-01'

-- fires in proof: a DATE up to the last day
SELECT plant_id FROM plant WHERE sown <= '2021-12-31'
-- expected: SELECT plant_id FROM plant WHERE sown < '2022-01-01'

-- does not fire: a DATETIME may have a time on the last day
SELECT hours FROM diary WHERE written <= '2021-12-31'
-- expected: SELECT hours FROM diary WHERE written <= '2021-12-31'

-- does not fire: TEXT may hold anything
SELECT strftime('%Y', picked_on) FROM harvest
-- expected: SELECT strftime('%Y', picked_on) FROM harvest

-- fires in proof: a month of a known year
SELECT plant_id FROM plant WHERE strftime('%Y', sown) = '2021' AND strftime('%m', sown) = '06'
-- expected: SELECT plant_id FROM plant WHERE sown >= '2021-06-01' AND sown < '2021-07-01'

-- fires in proof: a month of either of two years stays a part
SELECT plant_id FROM plant WHERE strftime('%Y', sown) IN ('2020', '2021') AND strftime('%m', sown) = '12'
-- expected: SELECT plant_id FROM plant WHERE sown >= '2020-01-01' AND sown < '2022-01-01' AND substr(sown, 6, 2) = '12'
