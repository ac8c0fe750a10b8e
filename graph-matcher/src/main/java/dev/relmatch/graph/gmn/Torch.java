package dev.relmatch.graph.gmn;

import ai.djl.Device;
import ai.djl.engine.Engine;
import ai.djl.ndarray.NDManager;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Starts DJL's PyTorch engine, once, when this class is first used. Nothing else may start it. */
final class Torch {
  private record StartupResult(@Nullable Engine engine, @Nullable String failure) {}

  private static final StartupResult STARTUP_RESULT = startWithShutdownHook();

  private Torch() {}

  /** Returns the failure message if the engine did not start. */
  static Optional<String> getStartupFailure() {
    return Optional.ofNullable(STARTUP_RESULT.failure);
  }

  static Engine getEngine() {
    Engine engine = STARTUP_RESULT.engine;
    if (engine == null) {
      throw new IllegalStateException(STARTUP_RESULT.failure);
    }
    return engine;
  }

  /** Creates a tensor manager; closing it frees its tensors. */
  static NDManager createManager() {
    return getEngine().newBaseManager(Device.cpu());
  }

  /**
   * Starts the engine and blocks JVM shutdown until it has started. Exiting while the library is
   * being extracted would leak hundreds of megabytes in DJL's cache on every run.
   */
  private static StartupResult startWithShutdownHook() {
    // The hook blocks on this class's initialisation.
    Thread hook = new Thread(Torch::getStartupFailure, "relmatch-await-pytorch");
    runUnlessShuttingDown(() -> Runtime.getRuntime().addShutdownHook(hook));
    try {
      return startEngine();
    } finally {
      runUnlessShuttingDown(() -> Runtime.getRuntime().removeShutdownHook(hook));
    }
  }

  private static void runUnlessShuttingDown(Runnable hookUpdate) {
    try {
      hookUpdate.run();
    } catch (IllegalStateException _) {
      // The JVM's hooks are already running, and can no longer be changed.
    }
  }

  private static StartupResult startEngine() {
    // Otherwise DJL sends telemetry to a cloud metadata address and downloads missing libraries.
    setPropertyIfAbsent("ai.djl.offline", "true");
    // Callers provide the parallelism, and a single thread keeps the summation order deterministic.
    setPropertyIfAbsent("ai.djl.pytorch.num_threads", "1");
    setPropertyIfAbsent("ai.djl.pytorch.num_interop_threads", "1");
    try {
      TorchCacheDirectory.configure();
      return new StartupResult(Engine.getEngine("PyTorch"), null);
    } catch (IOException | RuntimeException | LinkageError | AssertionError e) {
      String platform = System.getProperty("os.name") + " " + System.getProperty("os.arch");
      String cause = Throwables.getRootCause(e).getMessage();
      return new StartupResult(
          null, "PyTorch's native library cannot be loaded on " + platform + ": " + cause);
    }
  }

  private static void setPropertyIfAbsent(String property, String value) {
    System.getProperties().putIfAbsent(property, value);
  }
}
