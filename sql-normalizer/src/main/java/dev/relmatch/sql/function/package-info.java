/**
 * Function definitions. A {@link dev.relmatch.sql.function.FunctionDefinition} holds everything
 * that the binder, the rules, the graph and the witness search know about one function; a dialect
 * lists its own in a {@link dev.relmatch.sql.function.FunctionCatalog}.
 */
package dev.relmatch.sql.function;
