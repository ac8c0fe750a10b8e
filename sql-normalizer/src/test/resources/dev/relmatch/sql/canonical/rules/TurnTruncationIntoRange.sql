-- fires in proof: in postgres, a month
SELECT plant_id FROM plant WHERE date_trunc('month', seen) = DATE '2021-01-01'
-- expected: SELECT plant_id FROM plant WHERE seen >= '2021-01-01 00:00:00' AND seen < '2021-02-01 00:00:00'

-- fires in proof: in mysql, a day
SELECT plant_id FROM plant WHERE CAST(seen AS DATE) <= '2020-12-31'
-- expected: SELECT plant_id FROM plant WHERE seen < '2021-01-01 00:00:00'

-- fires in proof: in mysql, a formatted month
SELECT plant_id FROM plant WHERE DATE_FORMAT(sown, '%Y-%m') <> '2021-01'
-- expected: SELECT plant_id FROM plant WHERE sown < '2021-01-01' OR sown >= '2021-02-01'

-- does not fire: in postgres, a bound inside a month
SELECT plant_id FROM plant WHERE date_trunc('month', seen) >= DATE '2021-01-02'
-- expected: SELECT plant_id FROM plant WHERE date_trunc('month', seen) >= '2021-01-02 00:00:00'

-- does not fire: in postgres, a bound that is a column
SELECT plant_id FROM plant WHERE date_trunc('month', seen) = sown
-- expected: SELECT plant_id FROM plant WHERE CAST(sown AS TIMESTAMP) = date_trunc('month', seen)
