/** Rules for aggregate calls, GROUP BY, HAVING and DISTINCT. */
package dev.relmatch.sql.canonical.rule.aggregate;
