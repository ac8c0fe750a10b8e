package dev.relmatch.slice;

import com.google.common.base.Ascii;
import dev.relmatch.sql.syntax.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Maps each token of a statement to its block and clause. Accepts any token sequence. */
public final class StatementOutline {
  /** A clause of a block. ON includes USING. */
  public enum Clause {
    NONE,
    WITH,
    SELECT,
    FROM,
    ON,
    WHERE,
    GROUP,
    HAVING,
    WINDOW,
    ORDER,
    LIMIT
  }

  /**
   * One SELECT.
   *
   * @param parent the index of the enclosing block, or -1
   * @param parentClause the enclosing clause
   */
  public record SelectBlock(int index, int parent, Clause parentClause) {}

  /**
   * The syntactic context of a token.
   *
   * @param block the block index, or -1 outside every block
   * @param depth the parenthesis depth relative to the clause
   */
  public record TokenContext(int block, Clause clause, int depth) {}

  private final List<Token> tokens;
  private final List<String> words = new ArrayList<>();
  private final List<TokenContext> contexts = new ArrayList<>();
  private final List<SelectBlock> blocks = new ArrayList<>();
  private final Deque<TokenContext> parenthesisStack = new ArrayDeque<>();

  /** Reads the tokens up to the end of the first statement. */
  public StatementOutline(List<Token> tokens) {
    this.tokens = tokens;
    TokenContext context = new TokenContext(-1, Clause.NONE, 0);
    for (Token token : tokens) {
      boolean isWordOrSymbol = token.kind() == Token.Kind.WORD || token.kind() == Token.Kind.SYMBOL;
      words.add(isWordOrSymbol ? Ascii.toLowerCase(token.text()) : "");
    }
    for (int index = 0; index < tokens.size(); index++) {
      if (getWord(index).equals(";") && !blocks.isEmpty()) {
        break;
      }
      context =
          getWord(index).equals(")") && !parenthesisStack.isEmpty()
              ? parenthesisStack.pop()
              : advanceContext(context, index);
      contexts.add(context);
      if (getWord(index).equals("(")) {
        parenthesisStack.push(context);
        // Parentheses in FROM only group joins, so they do not increase the depth.
        boolean isJoinGroup = context.clause() == Clause.FROM && startsSource(index);
        context =
            isJoinGroup
                ? context
                : new TokenContext(context.block(), context.clause(), context.depth() + 1);
      }
    }
  }

  private TokenContext advanceContext(TokenContext context, int index) {
    if (getWord(index - 1).equals(".")) {
      return context;
    }
    if (getWord(index).equals("select")) {
      TokenContext enclosing = parenthesisStack.peek();
      blocks.add(
          enclosing == null
              ? new SelectBlock(blocks.size(), -1, Clause.NONE)
              : new SelectBlock(blocks.size(), enclosing.block(), enclosing.clause()));
      return new TokenContext(blocks.size() - 1, Clause.SELECT, 0);
    }
    if (getWord(index).equals("with") && (index == 0 || getWord(index - 1).equals("("))) {
      return new TokenContext(context.block(), Clause.WITH, 0);
    }
    Clause clause = context.depth() == 0 ? detectClauseStart(context.clause(), index) : null;
    return clause == null ? context : new TokenContext(context.block(), clause, 0);
  }

  private @Nullable Clause detectClauseStart(Clause current, int index) {
    return switch (getWord(index)) {
      case "from" -> getWord(index - 1).equals("distinct") ? null : Clause.FROM;
      case "join", "," -> current == Clause.ON ? Clause.FROM : null;
      case "on", "using" -> current == Clause.FROM ? Clause.ON : null;
      case "where" -> Clause.WHERE;
      case "group" -> getWord(index + 1).equals("by") ? Clause.GROUP : null;
      case "having", "qualify" -> Clause.HAVING;
      case "window" -> getWord(index + 2).equals("as") ? Clause.WINDOW : null;
      case "order" -> getWord(index + 1).equals("by") ? Clause.ORDER : null;
      case "limit", "fetch" -> Clause.LIMIT;
      case "union", "intersect", "except" -> Clause.NONE;
      default -> null;
    };
  }

  /** Whether the token at {@code index} starts a table reference in a FROM clause. */
  public boolean startsSource(int index) {
    if (index == 0
        || getContext(index - 1).clause() != Clause.FROM
        || getContext(index - 1).depth() > 0) {
      return false;
    }
    return switch (getWord(index - 1)) {
      case "from", "join", ",", "lateral" -> true;
      case "(" -> index == contexts.size() || getContext(index).depth() == 0;
      default -> false;
    };
  }

  /** Whether the token at {@code index} can be the last token of an operand. */
  public boolean endsOperand(int index) {
    if (index < 0) {
      return false;
    }
    return getToken(index).kind() == Token.Kind.SYMBOL
        ? getWord(index).equals(")")
        : getWord(index - 1).equals(".") || !SqlKeywords.NON_OPERAND.contains(getWord(index));
  }

  /**
   * Whether the token at {@code index} is an unquoted keyword. Some keywords are also valid
   * identifiers.
   */
  public boolean isKeyword(int index) {
    return SqlKeywords.NON_OPERAND.contains(getWord(index))
        || SqlKeywords.OPERAND_END.contains(getWord(index));
  }

  /** Whether the token names an aggregate function that is being called. */
  boolean isAggregate(int index) {
    return switch (getWord(index)) {
      case "count",
          "sum",
          "avg",
          "min",
          "max",
          "total",
          "group_concat",
          "string_agg",
          "array_agg" ->
          getWord(index + 1).equals("(");
      default -> false;
    };
  }

  public int getTokenCount() {
    return contexts.size();
  }

  public Token getToken(int index) {
    return tokens.get(index);
  }

  /**
   * Returns the unquoted word in lower case, or the symbol, at {@code index}; empty for other
   * tokens and out of bounds.
   */
  public String getWord(int index) {
    return index >= 0 && index < words.size() ? words.get(index) : "";
  }

  public TokenContext getContext(int index) {
    return contexts.get(index);
  }

  /** Returns the blocks in source order, which is their index order. */
  public List<SelectBlock> getBlocks() {
    return blocks;
  }
}
