/**
 * Engine-specific SQL behaviour. {@link dev.relmatch.sql.dialect.Dialects} resolves a name to a
 * {@link dev.relmatch.sql.dialect.Dialect}, which the lexer, the parser, the binder and the
 * canonical rules query. Each dialect is a subpackage.
 */
package dev.relmatch.sql.dialect;
