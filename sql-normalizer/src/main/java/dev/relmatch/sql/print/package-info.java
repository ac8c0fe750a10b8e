/** Prints plans as human-readable SQL or as executable SQLite SQL. */
package dev.relmatch.sql.print;
