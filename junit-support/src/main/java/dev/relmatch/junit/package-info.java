/**
 * Regression suites in JUnit: {@link dev.relmatch.junit.SqlJudge} takes queries or a pairs file and
 * produces assertion failures or dynamic tests.
 */
package dev.relmatch.junit;
