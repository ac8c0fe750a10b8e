package dev.relmatch.graph.gmn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** PyTorch is initialized once per JVM, so each test runs in a subprocess. */
class TorchTest {
  @TempDir Path cacheDirectory;

  /** Scores a pair that needs the network, and one that does not. */
  static final class ScoringMain {
    public static void main(String[] args) {
      List<String> sql = GraphPairFixtures.QUERIES;
      Gmn.loadBundled()
          .scorePairs(
              List.of(
                  GraphPairFixtures.createBoundPair(sql.get(0), sql.get(1)),
                  GraphPairFixtures.createBoundPair(sql.get(0), sql.get(0))))
          .forEach(score -> System.out.println(score.value() + " " + score.reason()));
    }
  }

  /** Prints whether startup failed, and the value of {@code ai.djl.offline}. */
  static final class StartupMain {
    public static void main(String[] args) {
      System.out.println(
          Torch.getStartupFailure().isPresent() + " " + System.getProperty("ai.djl.offline"));
    }
  }

  @Test
  void reportsFailureWhenNativeLibraryIsMissing() throws Exception {
    assertThat(runInSubprocess(ScoringMain.class, "pytorch-native", "-Dai.djl.offline=true"))
        .contains(
            "null PyTorch's native library cannot be loaded on " + System.getProperty("os.name"))
        .endsWith("1.0");
  }

  /** DJL is excluded from the class path, so that even a failing test opens no connection. */
  @Test
  void setsDjlOfflineBeforeLoading() throws Exception {
    assertThat(runInSubprocess(StartupMain.class, File.separator + "djl" + File.separator))
        .isEqualTo("true true");
  }

  private String runInSubprocess(Class<?> mainClass, String excludedEntry, String... jvmOptions)
      throws IOException, InterruptedException {
    String classPath =
        Splitter.on(File.pathSeparator)
            .splitToStream(System.getProperty("java.class.path"))
            .filter(entry -> !entry.contains(excludedEntry))
            .collect(joining(File.pathSeparator));
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("--enable-native-access=ALL-UNNAMED");
    command.addAll(List.of(jvmOptions));
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp", classPath, mainClass.getName()));
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().put("DJL_CACHE_DIR", cacheDirectory.toString());
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).isZero();
    return output.strip();
  }
}
