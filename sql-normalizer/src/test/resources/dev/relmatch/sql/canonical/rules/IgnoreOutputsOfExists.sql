-- fires: DISTINCT outputs
SELECT EXISTS (SELECT DISTINCT species FROM plant)
-- expected: SELECT EXISTS (SELECT 1 FROM plant)

-- does not fire: an OFFSET counts rows
SELECT EXISTS (SELECT DISTINCT species FROM plant LIMIT 1 OFFSET 1)
-- expected: SELECT EXISTS (SELECT DISTINCT species FROM plant LIMIT 1 OFFSET 1)
