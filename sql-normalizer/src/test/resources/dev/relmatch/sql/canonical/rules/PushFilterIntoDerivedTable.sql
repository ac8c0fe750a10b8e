-- fires: into HAVING
SELECT label FROM bed JOIN (SELECT bed_id, COUNT(*) AS n FROM plant GROUP BY bed_id) USING (bed_id) WHERE n > 1
-- expected: SELECT bed.label FROM bed JOIN (SELECT plant.bed_id FROM plant GROUP BY plant.bed_id HAVING count(*) > 1) AS sub WHERE bed.bed_id = sub.bed_id

-- does not fire: WHERE over a left join
SELECT label FROM bed LEFT JOIN (SELECT bed_id, MAX(height) AS n FROM plant GROUP BY bed_id) USING (bed_id) WHERE n IS NULL
-- expected: SELECT bed.label FROM bed LEFT JOIN plant ON bed.bed_id = plant.bed_id AND plant.height IS NOT NULL GROUP BY bed.bed_id HAVING max(plant.height) IS NULL

-- does not fire: below a window
SELECT n FROM (SELECT area, COUNT(*) OVER (ORDER BY code) AS n FROM bed) WHERE area > 1
-- expected: SELECT sub.value FROM (SELECT bed.area, count(*) OVER (ORDER BY bed.code) AS value FROM bed) AS sub WHERE sub.area > 1
