package dev.relmatch.graph.gmn;

import java.util.List;

/**
 * An equivalence relation on nodes. Identifiers and literals reach the network only through these
 * relations, so it is invariant under renaming.
 */
enum NodeRelation {
  /** The same operator, table, column or literal, ignoring children. */
  CONTENT,
  /** The same subtree, ignoring the order of unordered children. */
  SUBTREE,
  /** The same subtree, treating a foreign key as equal to the key that it references. */
  LINKED,
  /** The same subtree, treating columns that either query joins on as equal. */
  EQUATED,
  /** The same subtree, ignoring the case of literals and quotes around numbers. */
  FOLDED,
  /** The same operators, on any tables, columns and literals. */
  SHAPE,
  /** Reads the same table. */
  TABLE,
  /** {@link #LINKED}, and in the same clause. */
  CLAUSE,
  /** The same content, under the same operators from the root down. */
  PATH,
  /** The same content, used by the same expressions; distinguishes the scans of a self-join. */
  USES;

  /** The relations that bias attention. Every relation is also a node feature. */
  static final List<NodeRelation> ATTENTION_RELATIONS =
      List.of(CONTENT, SUBTREE, LINKED, SHAPE, TABLE, PATH);
}
