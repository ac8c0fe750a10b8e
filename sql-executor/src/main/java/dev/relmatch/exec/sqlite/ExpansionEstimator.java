package dev.relmatch.exec.sqlite;

import com.google.common.base.Ascii;
import dev.relmatch.sql.syntax.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Estimates expression growth when SQLite flattens subqueries. Nested {@code SELECT x + x AS x}
 * doubles at each level during compilation, which cannot be interrupted.
 */
final class ExpansionEstimator {
  private static final long MAX_TERMS = 200_000;

  /** Queries with fewer SELECT blocks cannot expand significantly. */
  private static final int MIN_BLOCKS = 3;

  private final TokenizedQuery text;

  /** The number of terms to which each name expands. */
  private final Map<String, Long> termCounts = new HashMap<>();

  private ExpansionEstimator(TokenizedQuery text) {
    this.text = text;
  }

  static boolean exceedsTermLimit(TokenizedQuery text) {
    int blockCount = 0;
    for (Token token : text.tokens) {
      blockCount += token.is("SELECT") ? 1 : 0;
    }
    return blockCount >= MIN_BLOCKS && new ExpansionEstimator(text).hasOversizedScope();
  }

  /**
   * Counts each scope's terms at its closing parenthesis, and so before the text that references
   * its names.
   */
  private boolean hasOversizedScope() {
    Deque<ParenthesisScope> scopeStack = new ArrayDeque<>();
    ParenthesisScope current = new ParenthesisScope(List.of());
    List<String> previousScopeNames = List.of();
    for (int index = 0; index < text.tokens.size(); index++) {
      Token token = text.tokens.get(index);
      if (token.is("(")) {
        scopeStack.push(current);
        boolean hasColumnList = text.isTokenAt(index - 1, "AS") && text.isTokenAt(index - 2, ")");
        current = new ParenthesisScope(hasColumnList ? previousScopeNames : List.of());
      } else if (token.is(")") && !scopeStack.isEmpty()) {
        if (current.closeScope() > MAX_TERMS) {
          return true;
        }
        previousScopeNames = current.names;
        scopeStack.element().addNestedScope(current);
        current = scopeStack.pop();
      } else {
        current.addToken(index);
      }
    }
    return current.closeScope() > MAX_TERMS;
  }

  private final class ParenthesisScope {
    private final List<String> declaredColumns;

    /** The names referenced in this scope, excluding subqueries, with duplicates. */
    private final List<String> names = new ArrayList<>();

    /** Where each output's names start and end in {@link #names}. */
    private final List<int[]> outputs = new ArrayList<>();

    private boolean isQuery;
    private int outputStart = -1;

    ParenthesisScope(List<String> declaredColumns) {
      this.declaredColumns = declaredColumns;
    }

    void addToken(int index) {
      Token token = text.tokens.get(index);
      if (token.is("SELECT") || token.is("FROM") || (token.is(",") && outputStart >= 0)) {
        endOutput();
        isQuery |= token.is("SELECT");
        outputStart = token.is("FROM") ? -1 : names.size();
      } else if (token.isName()
          && !text.isTokenAt(index + 1, ".")
          && !text.isTokenAt(index + 1, "(")) {
        names.add(Ascii.toLowerCase(token.value()));
      }
    }

    void addNestedScope(ParenthesisScope inner) {
      if (!inner.isQuery) {
        names.addAll(inner.names);
      }
    }

    private void endOutput() {
      if (outputStart >= 0 && outputStart < names.size()) {
        outputs.add(new int[] {outputStart, names.size()});
      }
    }

    /** Records each output's term count in {@code termCounts}, and returns the scope's total. */
    long closeScope() {
      if (!isQuery) {
        return 0;
      }
      endOutput();
      long totalTermCount = countTerms(0, names.size());
      Map<String, Long> outputTermCounts = new HashMap<>();
      for (int position = 0; position < outputs.size(); position++) {
        int[] output = outputs.get(position);
        boolean declared = position < declaredColumns.size();
        String name = declared ? declaredColumns.get(position) : names.get(output[1] - 1);
        outputTermCounts.merge(
            name, countTerms(output[0], output[1] - (declared ? 0 : 1)), Math::max);
      }
      outputTermCounts.forEach((name, size) -> termCounts.merge(name, size, Math::max));
      return totalTermCount;
    }

    private long countTerms(int from, int to) {
      long size = 0;
      for (String name : names.subList(from, to)) {
        size += termCounts.getOrDefault(name, 1L);
      }
      return size;
    }
  }
}
