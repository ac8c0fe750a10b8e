/** {@link dev.relmatch.sql.PlanningException}, which every stage from text to plan throws. */
package dev.relmatch.sql;
