package dev.relmatch.slice;

import com.google.common.base.Ascii;
import dev.relmatch.slice.StatementOutline.Clause;
import dev.relmatch.slice.StatementOutline.SelectBlock;
import dev.relmatch.slice.StatementOutline.TokenContext;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Detects the SQL features that a query uses. */
final class Features {
  private enum Feature {
    JOIN,
    OUTER_JOIN,
    SUBQUERY,
    CTE,
    SET_OPERATION,
    AGGREGATE,
    GROUP_BY,
    HAVING,
    DISTINCT,
    ORDER_BY,
    LIMIT,
    WINDOW,
    CASE,
    LIKE,
    ARITHMETIC,
    DATE_FUNCTION,
    STRING_FUNCTION
  }

  private static final Set<String> DATE_FUNCTIONS =
      SqlKeywords.parseWords(
          "date time datetime julianday strftime unixepoch extract date_part date_trunc date_add"
              + " date_sub date_format datediff timestampdiff to_char to_date age now curdate"
              + " year month day");
  private static final Set<String> STRING_FUNCTIONS =
      SqlKeywords.parseWords(
          "substr substring instr position length lower upper trim ltrim rtrim replace concat"
              + " concat_ws split_part substring_index printf left right");

  private Features() {}

  static List<String> of(StatementOutline outline) {
    Set<Feature> features = EnumSet.noneOf(Feature.class);
    for (SelectBlock block : outline.getBlocks()) {
      if (block.parentClause() != Clause.NONE) {
        features.add(block.parentClause() == Clause.WITH ? Feature.CTE : Feature.SUBQUERY);
      }
    }
    for (int index = 0; index < outline.getTokenCount(); index++) {
      Feature feature = detectFeature(outline, index);
      if (feature != null) {
        features.add(feature);
      }
    }
    List<String> names = new ArrayList<>();
    for (Feature feature : features) {
      names.add(Ascii.toLowerCase(feature.name()));
    }
    return names;
  }

  private static @Nullable Feature detectFeature(StatementOutline outline, int index) {
    TokenContext context = outline.getContext(index);
    Clause clause = context.depth() == 0 ? context.clause() : Clause.NONE;
    String previous = outline.getWord(index - 1);
    String next = outline.getWord(index + 1);
    if (next.equals("join") || next.equals("outer")) {
      return switch (outline.getWord(index)) {
        case "left", "right", "full" -> Feature.OUTER_JOIN;
        default -> null;
      };
    }
    return switch (outline.getWord(index)) {
      case "join", "," -> clause == Clause.FROM ? Feature.JOIN : null;
      case "union", "intersect", "except" -> Feature.SET_OPERATION;
      case "group" -> clause == Clause.GROUP ? Feature.GROUP_BY : null;
      case "order" -> clause == Clause.ORDER ? Feature.ORDER_BY : null;
      case "having" -> Feature.HAVING;
      case "distinct" -> next.equals("from") ? null : Feature.DISTINCT;
      case "limit", "fetch" -> clause == Clause.LIMIT ? Feature.LIMIT : null;
      case "over" -> previous.equals(")") ? Feature.WINDOW : null;
      case "case", "iif", "if" -> Feature.CASE;
      case "like", "ilike", "glob" -> Feature.LIKE;
      case "+", "-", "*", "/", "%" -> outline.endsOperand(index - 1) ? Feature.ARITHMETIC : null;
      case "||" -> Feature.STRING_FUNCTION;
      case "current_date", "current_time", "current_timestamp" -> Feature.DATE_FUNCTION;
      default -> next.equals("(") ? classifyFunctionCall(outline, index) : null;
    };
  }

  private static @Nullable Feature classifyFunctionCall(StatementOutline outline, int index) {
    if (outline.isAggregate(index)) {
      return Feature.AGGREGATE;
    }
    if (DATE_FUNCTIONS.contains(outline.getWord(index))) {
      return Feature.DATE_FUNCTION;
    }
    return STRING_FUNCTIONS.contains(outline.getWord(index)) ? Feature.STRING_FUNCTION : null;
  }
}
