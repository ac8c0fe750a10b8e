-- fires: all less some
SELECT COUNT(*) - COUNT(*) FILTER (WHERE height > 2) FROM plant
-- expected: SELECT count(*) FILTER (WHERE height IS NULL OR height <= 2) FROM plant

-- does not fire: some less others
SELECT COUNT(colour) - COUNT(height) FROM plant
-- expected: SELECT count(*) FILTER (WHERE colour IS NOT NULL) - count(*) FILTER (WHERE height IS NOT NULL) FROM plant
