package dev.relmatch.grammar;

import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The target of a cast. Any name is allowed; the identifier is the whole type, in lower case. */
public final class TypeName extends SqlIdentifier {
  private final String baseName;
  private final List<String> arguments;

  TypeName(String baseName, List<String> arguments, SqlParserPos position) {
    super(
        arguments.isEmpty() ? baseName : baseName + "(" + String.join(",", arguments) + ")",
        position);
    this.baseName = baseName;
    this.arguments = List.copyOf(arguments);
  }

  /**
   * Returns the name without arguments: {@code double precision}, {@code varchar}, {@code int[]}.
   */
  public String getBaseName() {
    return baseName;
  }

  /** Returns the type arguments, such as precision and scale. */
  public List<String> getArguments() {
    return arguments;
  }
}
