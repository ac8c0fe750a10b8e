-- fires in proof: in postgres, a difference from the current date
SELECT plant_id FROM plant WHERE CURRENT_DATE - sown < 7
-- expected: SELECT plant_id FROM plant WHERE sown >= add_days(CURRENT_DATE, -6)

-- fires in proof: in postgres, an offset on the column
SELECT plant_id FROM plant WHERE sown + 3 > DATE '2021-01-01'
-- expected: SELECT plant_id FROM plant WHERE sown >= '2020-12-30'

-- does not fire: in postgres, a bound with a time of day
SELECT plant_id FROM plant WHERE sown > TIMESTAMP '2021-01-01 10:00:00'
-- expected: SELECT plant_id FROM plant WHERE CAST(sown AS TIMESTAMP) > '2021-01-01 10:00:00'

-- does not fire: in mysql, an offset that may yield NULL
SELECT plant_id FROM plant WHERE sown + INTERVAL 3 DAY >= CURRENT_DATE
-- expected: SELECT plant_id FROM plant WHERE CURRENT_DATE <= add_interval(sown, interval(0, 3, 0))
