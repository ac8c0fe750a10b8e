-- fires: an integer as an integer
SELECT CAST(height AS INTEGER) FROM plant
-- expected: SELECT height FROM plant

-- does not fire: a real as an integer
SELECT CAST(price AS INTEGER) FROM harvest
-- expected: SELECT CAST(price AS INTEGER) FROM harvest

-- does not fire: an integer as a real
SELECT CAST(height AS REAL) FROM plant
-- expected: SELECT CAST(height AS REAL) FROM plant
