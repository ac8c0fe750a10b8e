-- fires: IS NOT a constant
SELECT plant_id FROM plant WHERE colour IS NOT 'red'
-- expected: SELECT plant_id FROM plant WHERE colour IS NULL OR colour <> 'red'

-- fires: a sum is NULL with its operands
SELECT plant_id FROM plant WHERE height + bed_id IS NULL
-- expected: SELECT plant_id FROM plant WHERE height IS NULL OR bed_id IS NULL

-- does not fire: a division can make NULL
SELECT plant_id FROM plant WHERE plant_id / height IS NULL
-- expected: SELECT plant_id FROM plant WHERE plant_id / height IS NULL

-- does not fire: both sides may be NULL
SELECT plant_id FROM plant WHERE height IS bed_id
-- expected: SELECT plant_id FROM plant WHERE height IS bed_id
