-- fires: the keys are the outputs
SELECT zone FROM bed GROUP BY zone
-- expected: SELECT DISTINCT zone FROM bed

-- does not fire: a key is not shown
SELECT zone FROM bed GROUP BY zone, area
-- expected: SELECT zone FROM bed GROUP BY zone, area

-- does not fire: a bare column
SELECT area FROM bed GROUP BY zone
-- expected: SELECT area FROM bed GROUP BY zone
