package dev.relmatch.graph.relnode;

import com.google.common.collect.Lists;
import dev.relmatch.sql.plan.Type;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Converts a plan's types to Calcite's, under a type system wide enough for every dialect. */
final class CalciteTypeFactory extends JavaTypeFactoryImpl {
  static final int MAX_DECIMAL_PRECISION = 1000;

  /** The precision and scale of a decimal that declares none. */
  private static final int DEFAULT_PRECISION = 76;

  private static final int DEFAULT_SCALE = 38;

  private static final int DEFAULT_FRACTION_DIGITS = 6;
  private static final int MAX_CACHED_TYPES = 1000;

  private static final class TypeSystem extends RelDataTypeSystemImpl {
    @Override
    public int getMaxPrecision(SqlTypeName typeName) {
      return switch (typeName) {
        case DECIMAL -> MAX_DECIMAL_PRECISION;
        case CHAR, VARCHAR -> Integer.MAX_VALUE;
        case TIME, TIMESTAMP, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> 9;
        default -> super.getMaxPrecision(typeName);
      };
    }

    @Override
    public int getMaxScale(SqlTypeName typeName) {
      return typeName == SqlTypeName.DECIMAL ? MAX_DECIMAL_PRECISION : super.getMaxScale(typeName);
    }

    @Override
    public RelDataType deriveSumType(RelDataTypeFactory factory, RelDataType argumentType) {
      return widenInteger(factory, super.deriveSumType(factory, argumentType), SqlTypeName.BIGINT);
    }

    @Override
    public RelDataType deriveAvgAggType(RelDataTypeFactory factory, RelDataType argumentType) {
      return widenInteger(factory, argumentType, SqlTypeName.DOUBLE);
    }

    private static RelDataType widenInteger(
        RelDataTypeFactory factory, RelDataType type, SqlTypeName target) {
      return SqlTypeUtil.isIntType(type)
          ? factory.createTypeWithNullability(factory.createSqlType(target), type.isNullable())
          : type;
    }

    @Override
    public boolean shouldConvertRaggedUnionTypesToVarying() {
      return true;
    }
  }

  /** Calcite builds a new type and its digest before it finds the interned one. */
  private final Map<SqlTypeName, RelDataType> simpleTypes = new EnumMap<>(SqlTypeName.class);

  private final Map<Type, RelDataType> convertedTypes = new HashMap<>();

  CalciteTypeFactory() {
    super(new TypeSystem());
  }

  @Override
  public Charset getDefaultCharset() {
    return StandardCharsets.UTF_8;
  }

  @Override
  public RelDataType createSqlType(SqlTypeName name) {
    return simpleTypes.computeIfAbsent(name, super::createSqlType);
  }

  /** Returns the nullable Calcite type of {@code type}. */
  RelDataType convertType(Type type) {
    RelDataType converted = convertedTypes.get(type);
    if (converted == null) {
      if (convertedTypes.size() == MAX_CACHED_TYPES) {
        convertedTypes.clear();
      }
      converted = createType(type);
      convertedTypes.put(type, converted);
    }
    return converted;
  }

  private RelDataType createType(Type type) {
    RelDataType converted =
        switch (type) {
          case Type.BooleanType _ -> createSqlType(SqlTypeName.BOOLEAN);
          case Type.IntegerType integer -> createSqlType(getIntegerTypeName(integer));
          case Type.FloatType(int bits) ->
              createSqlType(bits == Float.SIZE ? SqlTypeName.REAL : SqlTypeName.DOUBLE);
          case Type.DecimalType(int precision, int scale) ->
              precision < 1 || precision > MAX_DECIMAL_PRECISION || scale < 0 || scale > precision
                  ? createSqlType(SqlTypeName.DECIMAL, DEFAULT_PRECISION, DEFAULT_SCALE)
                  : createSqlType(SqlTypeName.DECIMAL, precision, scale);
          case Type.TextType(int length, boolean padded) ->
              createSizedType(
                  padded && length > 0 ? SqlTypeName.CHAR : SqlTypeName.VARCHAR, length);
          case Type.EnumType _ -> createSqlType(SqlTypeName.VARCHAR);
          case Type.DateType _ -> createSqlType(SqlTypeName.DATE);
          case Type.TimeType(int precision) -> createTimeType(SqlTypeName.TIME, precision);
          case Type.TimestampType(int precision, Type.Zone zone) ->
              createTimeType(
                  zone == Type.Zone.WITH
                      ? SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE
                      : SqlTypeName.TIMESTAMP,
                  precision);
          case Type.BinaryType(int length) -> createSizedType(SqlTypeName.VARBINARY, length);
          case Type.ArrayType(Type element) -> createArrayType(convertType(element), -1);
          case Type.MapType(Type key, Type value) ->
              createMapType(convertType(key), convertType(value));
          case Type.StructType(List<Type.Field> fields) ->
              createRowType(
                  Lists.transform(fields, Type.Field::name),
                  Lists.transform(fields, Type.Field::type));
          case Type.JsonType _ -> createSqlType(SqlTypeName.VARIANT);
          // No interval type of Calcite holds both months and days.
          case Type.IntervalType _, Type.OpaqueType _ -> createSqlType(SqlTypeName.ANY);
        };
    return createTypeWithNullability(converted, true);
  }

  private static SqlTypeName getIntegerTypeName(Type.IntegerType type) {
    return switch (type.bits()) {
      case Byte.SIZE -> type.unsigned() ? SqlTypeName.SMALLINT : SqlTypeName.TINYINT;
      case Short.SIZE -> type.unsigned() ? SqlTypeName.INTEGER : SqlTypeName.SMALLINT;
      case Integer.SIZE -> type.unsigned() ? SqlTypeName.BIGINT : SqlTypeName.INTEGER;
      default -> SqlTypeName.BIGINT;
    };
  }

  private RelDataType createSizedType(SqlTypeName name, int length) {
    return length < 0 ? createSqlType(name) : createSqlType(name, length);
  }

  private RelDataType createTimeType(SqlTypeName name, int precision) {
    return createSqlType(name, precision < 0 ? DEFAULT_FRACTION_DIGITS : precision);
  }

  /** Creates a row of nullable fields; those without an entry in {@code names} are numbered. */
  RelDataType createRowType(List<String> names, List<Type> types) {
    RelDataTypeFactory.Builder builder = builder();
    for (int index = 0; index < types.size(); index++) {
      builder.add(
          index < names.size() && !names.get(index).isEmpty() ? names.get(index) : "c" + index,
          convertType(types.get(index)));
    }
    return builder.uniquify().build();
  }

  /** Whether all non-NULL {@code types} are numeric, or all are of one other family. */
  static boolean haveSameFamily(List<RelDataType> types) {
    Object family = null;
    for (RelDataType type : types) {
      if (!SqlTypeUtil.isNull(type)) {
        if (family != null && !family.equals(type.getFamily())) {
          return false;
        }
        family = type.getFamily();
      }
    }
    return true;
  }

  /**
   * Gives a column of a set operation a type even where Calcite finds none: booleans count as
   * integers among numbers, and any other mixture of families is ANY.
   */
  @Override
  public RelDataType leastRestrictive(List<RelDataType> types) {
    List<RelDataType> operands = new ArrayList<>(types);
    if (types.stream().anyMatch(SqlTypeUtil::isNumeric)) {
      operands.replaceAll(type -> SqlTypeUtil.isBoolean(type) ? convertType(Type.INTEGER) : type);
    }
    RelDataType common =
        haveSameFamily(operands)
                || operands.stream()
                    .allMatch(type ->
                        type.isStruct() && type.getFieldCount() == types.getFirst().getFieldCount())
            ? super.leastRestrictive(operands)
            : null;
    return common != null ? common : convertType(Type.ANY);
  }
}
