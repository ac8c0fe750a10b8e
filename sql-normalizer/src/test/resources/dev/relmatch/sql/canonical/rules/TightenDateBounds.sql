-- fires in proof: in spark, a month's prefix
SELECT area FROM bed WHERE label LIKE '202802%'
-- expected: SELECT area FROM bed WHERE label >= '20280201' AND label <= '20280229'

-- fires in proof: in spark, a strict bound
SELECT area FROM bed WHERE label < '20270101'
-- expected: SELECT area FROM bed WHERE label <= '20261231'

-- does not fire: in spark, a constant of another format
SELECT area FROM bed WHERE label < '2027-01-01'
-- expected: SELECT area FROM bed WHERE label < '2027-01-01'

-- does not fire: in spark, an undeclared column
SELECT area FROM bed WHERE zone < '20270101'
-- expected: SELECT area FROM bed WHERE zone < '20270101'
