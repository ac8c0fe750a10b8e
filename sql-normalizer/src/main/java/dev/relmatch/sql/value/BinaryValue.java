package dev.relmatch.sql.value;

import java.util.HexFormat;

/** A byte string, as upper-case hexadecimal digits. */
public record BinaryValue(String hex) {
  public static BinaryValue of(byte[] bytes) {
    return new BinaryValue(HexFormat.of().withUpperCase().formatHex(bytes));
  }

  public byte[] toBytes() {
    return HexFormat.of().parseHex(hex);
  }
}
