-- fires in proof: in postgres, a month of one year
SELECT plant_id FROM plant WHERE EXTRACT(YEAR FROM sown) = 2021 AND EXTRACT(MONTH FROM sown) = 12
-- expected: SELECT plant_id FROM plant WHERE sown >= '2021-12-01' AND sown < '2022-01-01'

-- does not fire: in postgres, a month of two years
SELECT plant_id FROM plant WHERE EXTRACT(YEAR FROM sown) BETWEEN 2020 AND 2021 AND EXTRACT(MONTH FROM sown) = 12
-- expected: SELECT plant_id FROM plant WHERE sown >= '2020-01-01' AND sown < '2022-01-01' AND extract('month', sown) = 12
