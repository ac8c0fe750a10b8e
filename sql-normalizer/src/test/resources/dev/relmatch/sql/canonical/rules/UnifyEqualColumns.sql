-- fires: outputs and filters
SELECT plant.bed_id, label FROM bed, plant WHERE bed.bed_id = plant.bed_id AND plant.bed_id > 1
-- expected: SELECT bed.bed_id, bed.label FROM bed JOIN plant WHERE bed.bed_id = plant.bed_id AND bed.bed_id > 1

-- does not fire: a real does not stand in for an integer
SELECT price / 2 FROM harvest WHERE grams = price
-- expected: SELECT price / 2.0 FROM harvest WHERE grams = price
