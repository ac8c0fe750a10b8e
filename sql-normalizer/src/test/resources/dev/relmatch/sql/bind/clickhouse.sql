CREATE TABLE a (k Int32, x Int32, name String, d Date) ENGINE = MergeTree ORDER BY k;
CREATE TABLE e (y Nullable(Int32), k Int32, label String) ENGINE = MergeTree ORDER BY k;
