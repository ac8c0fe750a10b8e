/**
 * What the dialects with static types share: standard typing and functions, which each of them
 * extends where it departs. Their plans use one vocabulary.
 *
 * <ul>
 *   <li>Casts: {@code smallint}, {@code integer}, {@code bigint}, {@code real} (four bytes), {@code
 *       double}, {@code numeric}, {@code numeric(p,s)}, {@code text}, {@code varchar(n)}, {@code
 *       char(n)}, {@code boolean}, {@code date}, {@code time} and {@code timestamp}.
 *   <li>Arithmetic operators take numbers only. Time has functions: {@code extract(unit, x)},
 *       {@code interval(months, days, seconds)}, {@code add_interval(x, interval)}, {@code
 *       add_days(date, n)} and {@code days_between(later, earlier)}.
 *   <li>A conversion that is not modelled is a function named {@code compared_as_...}.
 * </ul>
 */
package dev.relmatch.sql.dialect.typed;
