package dev.relmatch.grammar;

import org.jspecify.annotations.Nullable;

/**
 * The definition of a word or symbol in one dialect.
 *
 * @param spelling in upper case; empty for a token that is neither
 * @param kind the token kind
 */
record WordDefinition(
    String spelling,
    int kind,
    Role role,
    @Nullable OperatorDefinition prefix,
    @Nullable OperatorDefinition infix) {
  /** The definition of identifiers, literals and other tokens that the grammar never looks up. */
  static final WordDefinition DEFAULT =
      new WordDefinition("", SqlGrammarConstants.IDENTIFIER, Role.NAME, null, null);

  /** The contexts in which a word is a valid identifier. */
  enum Role {
    NAME,
    /** Not as an alias without AS, since there it would start a clause. */
    CLAUSE,
    /** A function call without parentheses, such as CURRENT_DATE. */
    NILADIC_FUNCTION,
    /** A niladic function that is also reserved. */
    RESERVED_NILADIC_FUNCTION,
    /** Only as a function's name, or after a dot. */
    RESERVED;

    boolean isReserved() {
      return this == RESERVED || this == RESERVED_NILADIC_FUNCTION;
    }

    boolean isNiladicFunction() {
      return this == NILADIC_FUNCTION || this == RESERVED_NILADIC_FUNCTION;
    }
  }

  WordDefinition withKind(int kind) {
    return new WordDefinition(spelling, kind, role, prefix, infix);
  }

  WordDefinition withRole(Role role) {
    return new WordDefinition(spelling, kind, role, prefix, infix);
  }

  WordDefinition withPrefix(OperatorDefinition prefix) {
    return new WordDefinition(spelling, kind, role, prefix, infix);
  }

  WordDefinition withInfix(OperatorDefinition infix) {
    return new WordDefinition(spelling, kind, role, prefix, infix);
  }
}
