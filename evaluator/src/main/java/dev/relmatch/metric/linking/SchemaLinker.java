package dev.relmatch.metric.linking;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.relmatch.slice.StatementOutline;
import dev.relmatch.slice.StatementOutline.Clause;
import dev.relmatch.slice.StatementOutline.TokenContext;
import dev.relmatch.sql.schema.Column;
import dev.relmatch.sql.schema.Schema;
import dev.relmatch.sql.schema.Table;
import dev.relmatch.sql.schema.View;
import dev.relmatch.sql.syntax.Token;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the identifiers in a query's tokens against the schema, per block. Tolerates syntax
 * errors and unknown names.
 */
final class SchemaLinker {
  /** Exceeds the engines' nesting limits, and keeps the running time linear. */
  private static final int MAX_SCOPE_DEPTH = 32;

  /** A table or view. An empty {@code columns} list matches any column name. */
  private record TableOrView(String name, List<String> columns) {}

  private final StatementOutline outline;
  private final Schema schema;
  private final SchemaLinks links = new SchemaLinks(new LinkedHashSet<>(), new LinkedHashSet<>());
  private final Map<Integer, Map<String, TableOrView>> tablesByBlock = new HashMap<>();

  /** Names that the query itself defines: aliases, CTEs and their columns. */
  private final Set<String> definedNames = new HashSet<>();

  private final Set<String> cteNames = new HashSet<>();

  /** The columns of all referenced tables, any of which a nested block may project. */
  private final Set<String> visibleColumns = new HashSet<>();

  private final BitSet consumedTokens = new BitSet();

  private SchemaLinker(StatementOutline outline, Schema schema) {
    this.outline = outline;
    this.schema = schema;
  }

  static SchemaLinks linkNames(List<Token> tokens, Schema schema) {
    SchemaLinker linker = new SchemaLinker(new StatementOutline(tokens), schema);
    for (int index = 0; index < linker.outline.getTokenCount(); index++) {
      linker.processDeclaration(index);
    }
    for (int index = 0; index < linker.outline.getTokenCount(); index++) {
      if (!linker.consumedTokens.get(index) && linker.outline.getContext(index).block() >= 0) {
        linker.processReference(index);
      }
    }
    return linker.links;
  }

  private void processDeclaration(int index) {
    if (!outline.getToken(index).isName()
        || consumedTokens.get(index)
        || !outline.endsOperand(index)) {
      return;
    }
    TokenContext context = outline.getContext(index);
    String previous = outline.getWord(index - 1);
    if (outline.startsSource(index)) {
      declareSource(index);
    } else if (context.clause() == Clause.WITH
        || previous.equals("as")
        || (outline.endsOperand(index - 1) && !outline.isKeyword(index))
        || List.of("::", "collate", "over", "window").contains(previous)) {
      definedNames.add(getName(index));
      consumedTokens.set(index);
      if (context.clause() == Clause.WITH && context.depth() == 0) {
        cteNames.add(getName(index));
      }
    }
  }

  private void declareSource(int start) {
    List<String> path = new ArrayList<>(List.of(outline.getToken(start).value()));
    int lastIndex = start;
    while (outline.getWord(lastIndex + 1).equals(".") && lastIndex + 2 < outline.getTokenCount()) {
      lastIndex += 2;
      path.add(outline.getToken(lastIndex).value());
    }
    consumedTokens.set(start, lastIndex + 1);
    if (outline.getWord(lastIndex + 1).equals("(") || cteNames.contains(getName(lastIndex))) {
      return;
    }
    int aliasIndex = outline.getWord(lastIndex + 1).equals("as") ? lastIndex + 2 : lastIndex + 1;
    boolean aliased =
        aliasIndex < outline.getTokenCount()
            && outline.getToken(aliasIndex).isName()
            && outline.endsOperand(aliasIndex);
    TableOrView table = findTableOrView(path);
    if (table == null) {
      links.unresolved().add(getName(lastIndex));
      return;
    }
    links.resolved().add(table.name());
    for (String column : table.columns()) {
      visibleColumns.add(Ascii.toLowerCase(column));
    }
    tablesByBlock
        .computeIfAbsent(outline.getContext(start).block(), _ -> new LinkedHashMap<>())
        .put(getName(aliased ? aliasIndex : lastIndex), table);
  }

  private @Nullable TableOrView findTableOrView(List<String> path) {
    Table table = schema.table(path).orElse(null);
    if (table != null) {
      return new TableOrView(table.name(), Lists.transform(table.columns(), Column::name));
    }
    View view = schema.view(path).orElse(null);
    if (view != null) {
      return new TableOrView(view.name(), view.columns());
    }
    String unqualifiedName = Ascii.toLowerCase(path.getLast());
    return schema.mayExist(path) ? new TableOrView(unqualifiedName, List.of()) : null;
  }

  private void processReference(int index) {
    String next = outline.getWord(index + 1);
    String qualifier = outline.getWord(index - 1).equals(".") ? getName(index - 2) : "";
    int block = outline.getContext(index).block();
    if (isStar(index)) {
      // The select list of EXISTS is never evaluated.
      if (!outline.getWord(index - 3).equals("exists")) {
        for (TableOrView table : getTablesInScope(block, qualifier)) {
          table.columns().forEach(column -> links.resolved().add(table.name() + "." + column));
        }
      }
    } else if (outline.getToken(index).isName()
        && outline.endsOperand(index)
        && !next.equals("(")
        && !next.equals(".")) {
      boolean mayBeAlias =
          outline.getContext(index).clause() == Clause.ORDER && qualifier.isEmpty();
      if (!(mayBeAlias && definedNames.contains(getName(index)))
          && !resolveColumn(index, qualifier)) {
        recordUnresolved(index, qualifier);
      }
    }
  }

  private boolean isStar(int index) {
    return outline.getWord(index).equals("*")
        && List.of("select", "distinct", "all", ",", ".").contains(outline.getWord(index - 1));
  }

  /**
   * Resolves the column in the innermost block that has it, against every matching table of that
   * block, as USING requires.
   */
  private boolean resolveColumn(int index, String qualifier) {
    String name = getName(index);
    boolean isColumnCandidate = !qualifier.isEmpty() || isUnboundIdentifier(index);
    boolean resolved = false;
    int block = outline.getContext(index).block();
    for (int scopeDepth = 0;
        block >= 0 && !resolved && scopeDepth < MAX_SCOPE_DEPTH;
        scopeDepth++) {
      for (TableOrView table : getTablesInScope(block, qualifier)) {
        boolean acceptsAnyColumn = table.columns().isEmpty() && isColumnCandidate;
        for (String column : acceptsAnyColumn ? List.of(name) : table.columns()) {
          if (Ascii.equalsIgnoreCase(column, name)) {
            links.resolved().add(table.name() + "." + column);
            resolved = true;
          }
        }
      }
      block = outline.getBlocks().get(block).parent();
    }
    return resolved;
  }

  private void recordUnresolved(int index, String qualifier) {
    String name = getName(index);
    List<TableOrView> qualifiedTables =
        qualifier.isEmpty()
            ? List.of()
            : getTablesInScope(outline.getContext(index).block(), qualifier);
    if (!qualifiedTables.isEmpty()) {
      links.unresolved().add(qualifiedTables.getFirst().name() + "." + name);
    } else if (isUnboundIdentifier(index)) {
      links.unresolved().add(name);
    }
  }

  /**
   * Whether the token is not an alias, keyword or column projected by a nested block. Unqualified
   * double-quoted tokens are excluded, since SQLite may parse them as strings.
   */
  private boolean isUnboundIdentifier(int index) {
    return !definedNames.contains(getName(index))
        && !outline.isKeyword(index)
        && !(outline.getBlocks().size() > 1 && visibleColumns.contains(getName(index)))
        && (outline.getWord(index - 1).equals(".")
            || !outline.getToken(index).text().startsWith("\""));
  }

  private List<TableOrView> getTablesInScope(int block, String qualifier) {
    Map<String, TableOrView> tables = tablesByBlock.getOrDefault(block, Map.of());
    if (qualifier.isEmpty()) {
      return List.copyOf(tables.values());
    }
    TableOrView table = tables.get(qualifier);
    return table == null ? List.of() : List.of(table);
  }

  private String getName(int index) {
    return index < 0 ? "" : Ascii.toLowerCase(outline.getToken(index).value());
  }
}
