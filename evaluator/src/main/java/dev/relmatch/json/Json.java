package dev.relmatch.json;

import com.google.common.base.Ascii;
import dev.relmatch.Result;
import java.io.StringWriter;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;

/** JSON serialization of a result, shared by run directories and all other interfaces. */
public final class Json {
  private static final JsonFactory FACTORY = new JsonFactory();

  private Json() {}

  /** The result as one line, without the line break. */
  public static String write(Result result) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = FACTORY.createGenerator(ObjectWriteContext.empty(), text)) {
      write(result, json);
    }
    return text.toString();
  }

  /** Writes the result as one object. */
  public static void write(Result result, JsonGenerator json) {
    new ResultWriter(json).write(result);
  }

  /**
   * Parses a result, ignoring unknown fields.
   *
   * @throws IllegalArgumentException if {@code line} is not a serialized result
   */
  public static Result read(String line) {
    return ResultReader.read(line);
  }

  /** Reads a result that is already parsed. */
  public static Result read(JsonNode object) {
    return ResultReader.read(object);
  }

  /** Returns the lower-case name of {@code constant}, as used in JSON and on the command line. */
  public static String name(Enum<?> constant) {
    return Ascii.toLowerCase(constant.name());
  }
}
