package dev.relmatch.slice;

import dev.relmatch.slice.StatementOutline.Clause;
import dev.relmatch.slice.StatementOutline.SelectBlock;
import dev.relmatch.slice.StatementOutline.TokenContext;

/**
 * Computes Spider's four hardness levels from the component counts of a query's first block.
 * Constructs outside Spider's grammar count as the most similar one: a CTE as a nested query, a
 * comma join as a join.
 */
final class HardnessClassifier {
  private final StatementOutline outline;
  private int componentCount;
  private int nestedQueryCount;
  private int aggregateCount;
  private boolean hasMultipleOutputs;
  private boolean hasMultipleFilters;
  private boolean hasMultipleGroupKeys;
  private boolean inBetweenPredicate;

  private HardnessClassifier(StatementOutline outline) {
    this.outline = outline;
  }

  static String of(StatementOutline outline) {
    HardnessClassifier classifier = new HardnessClassifier(outline);
    classifier.countComponents();
    return classifier.getLevel();
  }

  private void countComponents() {
    int mainBlock = -1;
    boolean hasSetOperation = false;
    for (SelectBlock block : outline.getBlocks()) {
      if (block.parentClause() == Clause.NONE && block.parent() < 0) {
        hasSetOperation |= mainBlock >= 0;
        mainBlock = mainBlock < 0 ? block.index() : mainBlock;
      }
    }
    nestedQueryCount = hasSetOperation ? 1 : 0;
    for (int index = 0; index < outline.getTokenCount(); index++) {
      TokenContext context = outline.getContext(index);
      if (context.block() == mainBlock && mainBlock >= 0) {
        countToken(context, index);
      } else if (outline.getWord(index).equals("select")
          && outline.getWord(index - 1).equals("(")) {
        SelectBlock block = outline.getBlocks().get(Math.max(context.block(), 0));
        boolean inMain = block.parent() == mainBlock && block.parentClause() != Clause.FROM;
        nestedQueryCount += inMain || block.parentClause() == Clause.WITH ? 1 : 0;
      }
    }
  }

  private void countToken(TokenContext context, int index) {
    Clause clause = context.clause();
    String word = outline.getWord(index);
    if (context.depth() == 0) {
      switch (word) {
        case "where", "by", "limit", "fetch", "join" -> componentCount++;
        case "," -> {
          componentCount += clause == Clause.FROM ? 1 : 0;
          hasMultipleOutputs |= clause == Clause.SELECT;
          hasMultipleGroupKeys |= clause == Clause.GROUP;
        }
        default -> {}
      }
    }
    if (clause == Clause.ON || clause == Clause.WHERE || clause == Clause.HAVING) {
      countInCondition(clause, word);
    } else if (outline.isAggregate(index)) {
      aggregateCount++;
    }
  }

  /**
   * In conditions, Spider's script counts NOT, and AND or OR in HAVING, as aggregates, and ignores
   * aggregate calls.
   */
  private void countInCondition(Clause clause, String word) {
    boolean isConnective = word.equals("or") || (word.equals("and") && !inBetweenPredicate);
    inBetweenPredicate = word.equals("between") || (inBetweenPredicate && !word.equals("and"));
    if (word.equals("or") || word.equals("like") || word.equals("ilike")) {
      componentCount++;
    }
    if ((word.equals("not") && clause != Clause.ON) || (isConnective && clause == Clause.HAVING)) {
      aggregateCount++;
    }
    hasMultipleFilters |= isConnective && clause == Clause.WHERE;
  }

  private String getLevel() {
    int otherCount =
        (aggregateCount > 1 ? 1 : 0)
            + (hasMultipleOutputs ? 1 : 0)
            + (hasMultipleFilters ? 1 : 0)
            + (hasMultipleGroupKeys ? 1 : 0);
    boolean isSimple = componentCount <= 1 && otherCount == 0;
    if (nestedQueryCount > 0) {
      return isSimple && nestedQueryCount == 1 ? "hard" : "extra";
    }
    if (isSimple) {
      return "easy";
    }
    return switch (componentCount) {
      case 0, 1 -> otherCount <= 2 ? "medium" : "hard";
      case 2 -> otherCount < 2 ? "medium" : otherCount > 2 ? "hard" : "extra";
      case 3 -> otherCount <= 2 ? "hard" : "extra";
      default -> "extra";
    };
  }
}
