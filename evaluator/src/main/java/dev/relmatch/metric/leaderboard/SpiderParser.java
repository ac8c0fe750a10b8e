package dev.relmatch.metric.leaderboard;

import com.google.common.primitives.Doubles;
import dev.relmatch.metric.leaderboard.SpiderQuery.Condition;
import dev.relmatch.metric.leaderboard.SpiderQuery.Conditions;
import dev.relmatch.metric.leaderboard.SpiderQuery.Term;
import dev.relmatch.metric.leaderboard.SpiderQuery.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Parses the SQL subset of Spider's grammar and rejects other input, as the official script does.
 * Aliases have global scope, and tokens after a complete query are ignored.
 */
final class SpiderParser {
  /** Thrown for input outside Spider's grammar. */
  static final class SpiderSyntaxException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    SpiderSyntaxException(String token) {
      super(token.isEmpty() ? "its end" : "'" + token + "'", null, false, false);
    }
  }

  /** The nesting context of a block, which determines the parts that are compared. */
  private enum Level {
    /** DISTINCT and literals are ignored, and columns connected by foreign keys are merged. */
    TOP,
    /** In a condition: literals are ignored. */
    ARGUMENT,
    /** In FROM: nothing is ignored. */
    SOURCE
  }

  private record Scope(Level level, List<String> tables) {}

  private static final int MAX_BLOCKS = 200;
  private static final Set<String> AGGREGATES = Set.of("max", "min", "count", "sum", "avg");
  private static final Set<String> ARITHMETIC = Set.of("-", "+", "*", "/");
  private static final Set<String> SET_OPERATIONS = Set.of("intersect", "union", "except");
  private static final Set<String> JOIN_KEYWORDS = Set.of("join", "on", "as");
  private static final Set<String> CLAUSES =
      Set.of("select", "from", "where", "group", "order", "limit", "intersect", "union", "except");
  private static final Set<String> PREDICATE_OPERATORS =
      Set.of("not", "between", "=", ">", "<", ">=", "<=", "!=", "in", "like", "is", "exists");

  private final List<String> tokens;
  private final SpiderColumns schema;
  private final Map<String, String> aliases = new HashMap<>();
  private final List<String> firstBlockTables = new ArrayList<>();
  private int position;
  private int blockCount;

  private SpiderParser(List<String> tokens, SpiderColumns schema) {
    this.tokens = tokens;
    this.schema = schema;
    for (int index = 1; index < tokens.size(); index++) {
      if (tokens.get(index).equals("as")) {
        position = index + 1;
        require(!schema.hasTable(peek()));
        aliases.put(peek(), tokens.get(index - 1));
      }
    }
    position = 0;
  }

  static SpiderQuery parse(String sql, SpiderColumns schema) {
    return new SpiderParser(SpiderPreprocessor.tokenize(sql), schema).parseQuery(Level.TOP);
  }

  private SpiderQuery parseQuery(Level level) {
    Scope scope = new Scope(level, blockCount == 0 ? firstBlockTables : new ArrayList<>());
    require(++blockCount <= MAX_BLOCKS);
    boolean parenthesized = accept("(");
    expect("select");
    int start = position;
    // Unqualified columns need the tables, so FROM is read first.
    while (!accept("from")) {
      consumeToken();
    }
    List<Object> sources = new ArrayList<>();
    Conditions on = parseSources(scope, sources);
    int afterSources = position;
    position = start;
    boolean distinct = accept("distinct") && level != Level.TOP;
    List<Value> outputs = new ArrayList<>();
    while (!CLAUSES.contains(peek())) {
      outputs.add(parseValue(AGGREGATES.contains(peek()) ? consumeToken() : "", scope));
      accept(",");
    }
    position = afterSources;
    Conditions where = accept("where") ? parseConditions(scope) : Conditions.NONE;
    List<Term> groups = new ArrayList<>();
    for (boolean hasNext = acceptByClause("group");
        hasNext && !isAtClauseEnd();
        hasNext = accept(",")) {
      groups.add(parseTerm(scope));
    }
    Conditions having = accept("having") ? parseConditions(scope) : Conditions.NONE;
    List<Value> order = new ArrayList<>();
    String direction = "asc";
    for (boolean hasNext = acceptByClause("order");
        hasNext && !isAtClauseEnd();
        hasNext = accept(",")) {
      order.add(parseValue("", scope));
      direction = peek().equals("asc") || peek().equals("desc") ? consumeToken() : direction;
    }
    boolean hasLimit = accept("limit");
    if (hasLimit) {
      consumeToken();
    }
    accept(";");
    expectClosingParenthesis(parenthesized);
    String operator = SET_OPERATIONS.contains(peek()) ? consumeToken() : "";
    SpiderQuery rightOperand = operator.isEmpty() ? null : parseQuery(level);
    return new SpiderQuery(
        distinct,
        outputs,
        sources,
        on,
        where,
        groups,
        having,
        order,
        direction,
        hasLimit,
        operator,
        rightOperand);
  }

  private Conditions parseSources(Scope scope, List<Object> sources) {
    Conditions on = new Conditions(new ArrayList<>(), new ArrayList<>());
    do {
      boolean parenthesized = accept("(");
      if (peek().equals("select")) {
        sources.add(parseQuery(Level.SOURCE));
      } else {
        accept("join");
        String table = aliases.getOrDefault(peek(), peek());
        require(schema.hasTable(table));
        consumeToken();
        if (accept("as")) {
          consumeToken();
        }
        sources.add(table);
        scope.tables.add(table);
      }
      if (accept("on")) {
        Conditions joinConditions = parseConditions(scope);
        if (!on.predicates().isEmpty()) {
          on.connectives().add("and");
        }
        on.predicates().addAll(joinConditions.predicates());
        on.connectives().addAll(joinConditions.connectives());
      }
      expectClosingParenthesis(parenthesized);
    } while (!isAtClauseEnd());
    return on;
  }

  private Conditions parseConditions(Scope scope) {
    List<Condition> predicates = new ArrayList<>();
    List<String> connectives = new ArrayList<>();
    while (true) {
      Value value = parseValue("", scope);
      boolean negated = accept("not");
      require(PREDICATE_OPERATORS.contains(peek()));
      String operator = consumeToken();
      List<Object> arguments = new ArrayList<>(List.of(parseArgument(scope)));
      if (operator.equals("between")) {
        expect("and");
        arguments.add(parseArgument(scope));
      }
      predicates.add(new Condition(value, negated, operator, arguments));
      if (isAtClauseEnd() || JOIN_KEYWORDS.contains(peek())) {
        return new Conditions(predicates, connectives);
      }
      require(peek().equals("and") || peek().equals("or"));
      connectives.add(consumeToken());
    }
  }

  private Object parseArgument(Scope scope) {
    boolean parenthesized = accept("(");
    if (peek().equals("select")) {
      SpiderQuery nested = parseQuery(scope.level == Level.SOURCE ? Level.SOURCE : Level.ARGUMENT);
      expectClosingParenthesis(parenthesized);
      return nested;
    }
    Object argument =
        peek().startsWith(SpiderPreprocessor.QUOTE) ? peek() : Doubles.tryParse(peek());
    if (argument != null) {
      consumeToken();
    } else {
      require(!parenthesized && !AGGREGATES.contains(peek()));
      argument = parseTerm(scope);
      // After a column, the official script skips all tokens up to the next AND, including OR.
      while (!(isAtClauseEnd() || JOIN_KEYWORDS.contains(peek()) || peek().equals("and"))) {
        require(!consumeToken().equals(","));
      }
    }
    expectClosingParenthesis(parenthesized);
    return scope.level == Level.SOURCE ? argument : "";
  }

  private Value parseValue(String aggregate, Scope scope) {
    boolean parenthesized = accept("(");
    Term left = parseTerm(scope);
    String operator = ARITHMETIC.contains(peek()) ? consumeToken() : "";
    Value value =
        new Value(aggregate, left, operator, operator.isEmpty() ? null : parseTerm(scope));
    expectClosingParenthesis(parenthesized);
    return value;
  }

  private Term parseTerm(Scope scope) {
    String aggregate = AGGREGATES.contains(peek()) ? consumeToken() : "";
    boolean parenthesized = accept("(");
    require(parenthesized || aggregate.isEmpty());
    boolean distinct = accept("distinct") && scope.level != Level.TOP;
    String column = accept("*") ? "*" : parseColumn(scope);
    expectClosingParenthesis(parenthesized);
    return new Term(aggregate, column, distinct);
  }

  private String parseColumn(Scope scope) {
    int dotIndex = peek().indexOf('.');
    String qualifier = peek().substring(0, Math.max(dotIndex, 0));
    for (String table :
        dotIndex < 0 ? scope.tables : List.of(aliases.getOrDefault(qualifier, qualifier))) {
      String column = table + "." + peek().substring(dotIndex + 1);
      if (schema.hasColumn(column)) {
        consumeToken();
        boolean merged = scope.level == Level.TOP && firstBlockTables.contains(table);
        return merged ? schema.findRepresentative(column) : column;
      }
    }
    throw new SpiderSyntaxException(peek());
  }

  private boolean acceptByClause(String clause) {
    boolean accepted = accept(clause);
    require(!accepted || accept("by"));
    return accepted;
  }

  private boolean isAtClauseEnd() {
    return peek().isEmpty() || CLAUSES.contains(peek()) || peek().equals(")") || peek().equals(";");
  }

  private void expectClosingParenthesis(boolean parenthesized) {
    require(!parenthesized || accept(")"));
  }

  private String peek() {
    return position < tokens.size() ? tokens.get(position) : "";
  }

  private String consumeToken() {
    require(position < tokens.size());
    return tokens.get(position++);
  }

  private boolean accept(String token) {
    boolean matched = peek().equals(token);
    position += matched ? 1 : 0;
    return matched;
  }

  private void expect(String token) {
    require(accept(token));
  }

  private void require(boolean condition) {
    if (!condition) {
      throw new SpiderSyntaxException(peek());
    }
  }
}
