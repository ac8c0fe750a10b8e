now: "2027-01-06 09:00:00"
time-zone: Asia/Shanghai
var:
  date: "20270105"
constraints: constraints.sql
