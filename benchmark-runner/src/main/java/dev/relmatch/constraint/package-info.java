/** Produces declared constraints as SQL: from files, from a dbt project's tests, or from data. */
package dev.relmatch.constraint;
