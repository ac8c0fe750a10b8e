package dev.relmatch.slice;

import java.util.Set;

/** Keywords that are identifiers only if the schema defines them. */
final class SqlKeywords {
  /** Keywords that occur between operands. */
  static final Set<String> NON_OPERAND =
      parseWords(
          "all and any as asc between by case collate cross desc distinct div else escape except"
              + " exists fetch filter for from full glob group having ilike in inner intersect"
              + " interval is join lateral left like limit match materialized natural not nulls"
              + " offset on or order outer over partition qualify recursive regexp right rlike"
              + " select separator similar some then to union using values when where window with"
              + " within xor");

  /** Keywords that are operands or end an operand. */
  static final Set<String> OPERAND_END =
      parseWords(
          "current current_date current_time current_timestamp date day dow end epoch false first"
              + " following groups hour isnull last minute month next notnull null only preceding"
              + " quarter range row rowid rows second ties time timestamp true unbounded week"
              + " year");

  private SqlKeywords() {}

  static Set<String> parseWords(String spaceSeparated) {
    return Set.of(spaceSeparated.split(" ", -1));
  }
}
