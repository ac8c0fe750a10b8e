-- fires: from a CASE
SELECT CASE WHEN colour IS NOT NULL THEN colour ELSE species END FROM plant
-- expected: SELECT coalesce(colour, species) FROM plant

-- fires: after a value that is never NULL
SELECT COALESCE(colour, species, 'x') FROM plant
-- expected: SELECT coalesce(colour, species) FROM plant

-- does not fire: another column is tested
SELECT CASE WHEN height IS NULL THEN species ELSE colour END FROM plant
-- expected: SELECT CASE WHEN height IS NULL THEN species ELSE colour END FROM plant
