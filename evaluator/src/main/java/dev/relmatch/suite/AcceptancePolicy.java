package dev.relmatch.suite;

import com.google.common.base.Enums;
import dev.relmatch.Result;
import dev.relmatch.UnknownCause;
import dev.relmatch.relax.Relaxation;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Defines which results are accepted in addition to proved and approved ones.
 *
 * @param unknown whether an UNKNOWN verdict is accepted, provided that {@link
 *     Result#agreedDatabases} is positive
 * @param kinds the accepted relaxations; a result needs all of its own, or its {@code differsOn},
 *     among them
 */
public record AcceptancePolicy(boolean unknown, Set<Relaxation> kinds) {
  /** Accepts only {@code equivalent} and approved results. */
  public static final AcceptancePolicy PROVED = new AcceptancePolicy(false, Set.of());

  public AcceptancePolicy {
    kinds = Set.copyOf(kinds);
  }

  /** Reads {@code unknown}, {@code presentation} and the names of {@link Relaxation}. */
  public static AcceptancePolicy of(Collection<String> names) {
    boolean unknown = false;
    Set<Relaxation> kinds = EnumSet.noneOf(Relaxation.class);
    for (String rawName : names) {
      String name = rawName.strip().toUpperCase(Locale.ROOT);
      switch (name) {
        case "UNKNOWN" -> unknown = true;
        case "PRESENTATION" -> kinds.addAll(Relaxation.PRESENTATION);
        default ->
            kinds.add(
                Enums.getIfPresent(Relaxation.class, name)
                    .toJavaUtil()
                    .orElseThrow(() -> createUnknownNameError(rawName)));
      }
    }
    return new AcceptancePolicy(unknown, kinds);
  }

  private static InputException createUnknownNameError(String name) {
    return new InputException(
        "Cannot accept '%s'. Valid values: unknown, %s, presentation"
            .formatted(
                name,
                Arrays.stream(Relaxation.values())
                    .map(kind -> kind.name().toLowerCase(Locale.ROOT))
                    .collect(Collectors.joining(", "))));
  }

  private boolean acceptsAll(List<Relaxation> relaxations) {
    return !relaxations.isEmpty() && kinds.containsAll(relaxations);
  }

  /** Whether {@code result} is accepted. If no verdict was requested, every score must be 1. */
  public boolean accepts(Result result) {
    if (result.approved()) {
      return true;
    } else if (result.cause() == UnknownCause.NOT_REQUESTED) {
      return !result.scores().isEmpty()
          && result.scores().values().stream().allMatch(score -> score != null && score >= 1);
    }
    return switch (result.verdict()) {
      case EQUIVALENT -> true;
      case UNKNOWN -> (unknown && result.agreedDatabases() > 0) || acceptsAll(result.relaxations());
      case DIFFERENT ->
          acceptsAll(result.relaxations())
              || acceptsAll(Relaxation.fromDiffersOn(result.differsOn()));
      case INVALID_PRED, INVALID_GOLD -> false;
    };
  }
}
