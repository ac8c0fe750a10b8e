/**
 * Parses tokens into Calcite syntax trees under a dialect's syntax. The trees differ from those of
 * Calcite's stock parser in these ways:
 *
 * <ul>
 *   <li>Every {@code SqlBasicCall} is a {@link dev.relmatch.grammar.Construct}, except frame
 *       bounds.
 *   <li>Operators, joins and set operations are grouped as the dialect groups them.
 *   <li>Names keep their case; numbers and the items of a select list keep their text.
 *   <li>A {@code SqlWith} encloses its {@code SqlOrderBy}, whose limits are any expressions.
 *   <li>A subquery is the query itself, with no wrapper.
 *   <li>A {@code SqlCase} keeps its value operand, and has a null ELSE where none is written.
 *   <li>A join may lack a condition. LATERAL VIEW is a lateral join. Index hints are dropped.
 * </ul>
 */
package dev.relmatch.grammar;
