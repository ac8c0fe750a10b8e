package dev.relmatch.bench;

import dev.relmatch.cli.Main;
import java.util.Map;

/** The entry point of {@code ./relmatch bench}, which exists only in a checkout. */
public final class BenchMain {
  private BenchMain() {}

  public static void main(String[] args) {
    Main.runAndExit(Map.of("bench", BenchCommand::new), args);
  }
}
