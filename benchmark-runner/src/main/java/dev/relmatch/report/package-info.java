/**
 * Converts a run directory to HTML, Markdown, CSV or JUnit XML. The HTML pages are rendered in the
 * browser, by the scripts in this package's resources, from JSON that {@link
 * dev.relmatch.report.HtmlPage} embeds.
 */
package dev.relmatch.report;
