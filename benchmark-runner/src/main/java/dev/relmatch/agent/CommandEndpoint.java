package dev.relmatch.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs a shell command for each call, with the request on its standard input. */
public record CommandEndpoint(String command) implements AgentEndpoint {
  /**
   * Runs the command in a process group of its own, which is killed when the command exits or when
   * the script's standard input closes. The kernel closes that pipe even if this JVM gets SIGKILL.
   */
  private static final String SUPERVISOR_SCRIPT =
      """
      request=$(head -n 1)
      set -m
      (printf '%s\\n' "$request" | sh -c "$1") &
      agent=$!
      (cat; kill -KILL -- "-$agent") <&0 >/dev/null 2>&1 &
      watchdog=$!
      set +m
      exec 2>/dev/null
      wait "$agent"
      status=$?
      kill -KILL -- "-$agent" "-$watchdog"
      exit "$status"
      """;

  /** The shell's exit statuses for a command that is not executable or not found. */
  private static final Set<Integer> PERMANENT_STATUSES = Set.of(126, 127);

  private static final int ERROR_TAIL_BYTES = 8192;
  private static final int ERROR_TAIL_LINES = 3;
  private static final Duration KILL_TIMEOUT = Duration.ofSeconds(5);

  @Override
  public byte[] sendRequest(String request, Duration timeout)
      throws AgentCallException, InterruptedException {
    long deadline = System.nanoTime() + timeout.toNanos();
    Process process;
    try {
      process = new ProcessBuilder("bash", "-c", SUPERVISOR_SCRIPT, "relmatch", command).start();
    } catch (IOException e) {
      throw new AgentCallException("Cannot start the agent: " + e.getMessage(), false);
    }
    try {
      Future<byte[]> output =
          startTask(() -> process.getInputStream().readNBytes(MAX_REPLY_BYTES + 1));
      Future<String> errorTail = startTask(() -> readLastLines(process.getErrorStream()));
      process.getOutputStream().write((request + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
      byte[] reply = output.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      if (reply.length > MAX_REPLY_BYTES) {
        throw new AgentCallException("The reply exceeds " + MAX_REPLY_BYTES + " bytes", false);
      } else if (!process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
        throw AgentCallException.createTimeoutError(timeout);
      } else if (process.exitValue() != 0) {
        throw new AgentCallException(
            "The agent exited with status %s. %s"
                .formatted(
                    process.exitValue(),
                    errorTail.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)),
            !PERMANENT_STATUSES.contains(process.exitValue()));
      }
      return reply;
    } catch (TimeoutException _) {
      throw AgentCallException.createTimeoutError(timeout);
    } catch (IOException | ExecutionException e) {
      throw new AgentCallException("The pipe to the agent failed: " + e.getMessage(), true);
    } finally {
      killProcesses(process);
    }
  }

  @Override
  public String getAddress() {
    return command;
  }

  /** Kills descendants that left the process group too; the supervisor then kills the group. */
  private static void killProcesses(Process supervisor) {
    if (supervisor.isAlive()) {
      supervisor.descendants().forEach(ProcessHandle::destroyForcibly);
      supervisor
          .onExit()
          .completeOnTimeout(supervisor, KILL_TIMEOUT.toSeconds(), TimeUnit.SECONDS)
          .join();
    }
    supervisor.destroyForcibly();
  }

  private static String readLastLines(InputStream stream) throws IOException {
    byte[] tail = new byte[0];
    for (byte[] chunk = stream.readNBytes(ERROR_TAIL_BYTES);
        chunk.length > 0;
        chunk = stream.readNBytes(ERROR_TAIL_BYTES)) {
      tail = chunk.length == ERROR_TAIL_BYTES ? chunk : Bytes.concat(tail, chunk);
    }
    List<String> lines = new String(tail, UTF_8).strip().lines().map(String::strip).toList();
    return String.join(
        "; ", lines.subList(Math.max(0, lines.size() - ERROR_TAIL_LINES), lines.size()));
  }

  /** Uses a platform thread, because reading a pipe would pin a virtual thread's carrier. */
  private static <T> Future<T> startTask(Callable<T> callable) {
    var task = new FutureTask<>(callable);
    Thread.ofPlatform().daemon().name("relmatch-agent-pipe").start(task);
    return task;
  }
}
