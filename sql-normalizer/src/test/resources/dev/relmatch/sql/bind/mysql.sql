CREATE TABLE t (
  id INT PRIMARY KEY, w DOUBLE, n DECIMAL(8, 2), s TEXT, bin VARCHAR(9) COLLATE utf8mb4_bin,
  size ENUM('small', 'large'), d DATE, ts DATETIME
);
CREATE TABLE a (k INT, x INT, name VARCHAR(20));
CREATE TABLE e (y INT, k INT);
