/** MariaDB, which is derived from MySQL. */
package dev.relmatch.sql.dialect.mariadb;
