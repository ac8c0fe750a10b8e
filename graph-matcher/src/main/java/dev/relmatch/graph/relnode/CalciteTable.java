package dev.relmatch.graph.relnode;

import com.google.common.cache.CacheBuilder;
import dev.relmatch.sql.schema.Column;
import dev.relmatch.sql.schema.ForeignKey;
import dev.relmatch.sql.schema.Key;
import dev.relmatch.sql.schema.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.prepare.RelOptTableImpl;
import org.apache.calcite.rel.RelReferentialConstraint;
import org.apache.calcite.rel.RelReferentialConstraintImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.mapping.IntPair;

/** A table of the schema as Calcite sees it: a row type, keys and foreign keys, without rows. */
public final class CalciteTable extends AbstractTable implements Statistic {
  private static final Map<Table, RelDataType> ROW_TYPES =
      CacheBuilder.newBuilder().weakKeys().<Table, RelDataType>build().asMap();

  private final Table table;
  private final CalciteTypeFactory typeFactory;

  CalciteTable(Table table, CalciteTypeFactory typeFactory) {
    this.typeFactory = typeFactory;
    this.table = table;
  }

  public Table getDefinition() {
    return table;
  }

  RelOptTable toRelOptTable() {
    return RelOptTableImpl.create(
        null,
        getRowType(typeFactory),
        List.of(table.name()),
        this,
        _ -> {
          throw new UnsupportedOperationException("table " + table.name() + " has no rows to scan");
        });
  }

  @Override
  public RelDataType getRowType(RelDataTypeFactory unusedFactory) {
    RelDataType rowType = ROW_TYPES.get(table);
    return rowType != null ? rowType : ROW_TYPES.computeIfAbsent(table, _ -> createRowType());
  }

  private RelDataType createRowType() {
    RelDataTypeFactory.Builder builder = typeFactory.builder();
    for (Column column : table.columns()) {
      builder
          .add(column.name(), typeFactory.convertType(column.type()))
          .nullable(!column.notNull());
    }
    return builder.uniquify().build();
  }

  @Override
  public Statistic getStatistic() {
    return this;
  }

  /** Omits keys with a nullable column, which may repeat, since Calcite assumes that none does. */
  @Override
  public List<ImmutableBitSet> getKeys() {
    return table.keys().stream()
        .filter(Key::guaranteed)
        .filter(
            key -> key.columns().stream().allMatch(index -> table.columns().get(index).notNull()))
        .map(key -> ImmutableBitSet.of(key.columns()))
        .toList();
  }

  @Override
  public boolean isKey(ImmutableBitSet columns) {
    return getKeys().stream().anyMatch(columns::contains);
  }

  @Override
  public List<RelReferentialConstraint> getReferentialConstraints() {
    List<RelReferentialConstraint> constraints = new ArrayList<>();
    for (ForeignKey key : table.foreignKeys()) {
      constraints.add(
          RelReferentialConstraintImpl.of(
              List.of(table.name()),
              List.of(key.parent()),
              IntPair.zip(key.columns(), key.parentColumns())));
    }
    return constraints;
  }
}
