-- fires in proof: in postgres, days after a week
SELECT plant_id FROM plant WHERE sown = CURRENT_DATE - INTERVAL '1 week' + INTERVAL '1 day'
-- expected: SELECT plant_id FROM plant WHERE sown = add_days(CURRENT_DATE, -6)

-- fires in proof: in mysql, a constant at the end of a month
SELECT plant_id FROM plant WHERE sown >= DATE '2024-03-31' - INTERVAL 1 MONTH
-- expected: SELECT plant_id FROM plant WHERE sown >= '2024-02-29'

-- does not fire: in postgres, months from any day
SELECT plant_id FROM plant WHERE seen + INTERVAL '1 month' + INTERVAL '1 month' > TIMESTAMP '2021-01-01 10:00:00'
-- expected: SELECT plant_id FROM plant WHERE add_interval(add_interval(seen, interval(1, 0, 0)), interval(1, 0, 0)) > '2021-01-01 10:00:00'

-- does not fire: in mysql, a column that may leave the range of dates
SELECT sown + INTERVAL 2 DAY - INTERVAL 2 DAY FROM plant
-- expected: SELECT add_interval(add_interval(sown, interval(0, 2, 0)), interval(0, -2, 0)) FROM plant
