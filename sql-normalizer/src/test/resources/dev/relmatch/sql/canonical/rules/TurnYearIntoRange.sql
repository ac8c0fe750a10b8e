-- fires in proof: in postgres, the year of a date
SELECT plant_id FROM plant WHERE EXTRACT(YEAR FROM sown) = 2021
-- expected: SELECT plant_id FROM plant WHERE sown >= '2021-01-01' AND sown < '2022-01-01'

-- fires in proof: in mysql, the year as text
SELECT plant_id FROM plant WHERE DATE_FORMAT(seen, '%Y') > '2021'
-- expected: SELECT plant_id FROM plant WHERE seen >= '2022-01-01 00:00:00'

-- does not fire: in postgres, a timestamp goes on after midnight
SELECT plant_id FROM plant WHERE seen <= '2021-12-31'
-- expected: SELECT plant_id FROM plant WHERE seen <= '2021-12-31 00:00:00'

-- does not fire: in postgres, a month
SELECT plant_id FROM plant WHERE EXTRACT(MONTH FROM sown) = 6
-- expected: SELECT plant_id FROM plant WHERE extract('month', sown) = 6
