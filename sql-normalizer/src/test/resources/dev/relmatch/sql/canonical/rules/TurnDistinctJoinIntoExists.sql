-- fires in proof: a table without a key
SELECT hours FROM diary JOIN (SELECT DISTINCT bed_id FROM plant) USING (bed_id)
-- expected: SELECT diary.hours FROM diary WHERE EXISTS (SELECT 1 FROM plant WHERE diary.bed_id = plant.bed_id)

-- does not fire: several rows match
SELECT hours FROM diary JOIN (SELECT DISTINCT bed_id, colour FROM plant) USING (bed_id)
-- expected: SELECT diary.hours FROM diary JOIN (SELECT plant.bed_id FROM plant GROUP BY plant.colour, plant.bed_id) AS sub WHERE diary.bed_id = sub.bed_id
