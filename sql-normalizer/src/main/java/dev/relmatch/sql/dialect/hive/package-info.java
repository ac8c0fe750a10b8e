/** Hive, which is derived from Spark SQL. */
package dev.relmatch.sql.dialect.hive;
