/** ClickHouse: its syntax, types and functions. */
package dev.relmatch.sql.dialect.clickhouse;
