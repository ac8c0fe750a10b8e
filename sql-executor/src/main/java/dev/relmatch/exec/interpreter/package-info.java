/**
 * Interprets plans on small databases. Given a plan and rows, it returns every result that SQL
 * permits, and execution events such as ties.
 *
 * <p>Where the dialect's engine is available, the interpreter only filters candidate databases and
 * the engine confirms every witness. Otherwise {@link
 * dev.relmatch.exec.interpreter.InterpreterEngine} stands in for the engine, and gives no result on
 * a database on which the engine might answer differently.
 */
package dev.relmatch.exec.interpreter;
