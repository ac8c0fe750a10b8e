package dev.relmatch.sql.function;

import static dev.relmatch.sql.value.NotModelledException.requireModelled;

import com.google.common.base.CharMatcher;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.relmatch.sql.value.EvaluationContext;
import dev.relmatch.sql.value.NotModelledException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Matches in linear time the regular expressions that POSIX, Perl and RE2 read alike, on printable
 * ASCII text.
 */
public final class RegexEvaluators {
  private static final int MAX_PATTERN_LENGTH = 300;
  private static final CharMatcher PRINTABLE = CharMatcher.inRange(' ', '~');
  private static final String ESCAPE = "\\\\[dsw\\p{Punct} ]";
  private static final String ATOM =
      "(?:[^\\\\\\[\\](){}*+?|^$]|\\\\[DSW]|"
          + ESCAPE
          + "|\\[\\^?+(?!:)(?:[^\\\\\\[\\]&]|&(?!&)|(?<![^\\[]-)"
          + ESCAPE
          + "(?!-[^\\]]))++\\])";

  /** A group has no counted repetition, since nested counts multiply the size of the automaton. */
  private static final java.util.regex.Pattern PORTABLE_SYNTAX =
      java.util.regex.Pattern.compile(
          "(?:"
              + ATOM
              + "(?:(?:[*+?]|\\{\\d\\d?(?:,\\d{0,2})?\\})\\??)?+|\\((?:\\?:)?|\\)(?:[*+?]\\??)?+|[|^$])*+");

  private record CompilationKey(String regex, int flags) {}

  private static final LoadingCache<CompilationKey, Optional<Pattern>> PATTERNS =
      CacheBuilder.newBuilder()
          .maximumSize(256)
          .build(CacheLoader.from(RegexEvaluators::compilePattern));

  private RegexEvaluators() {}

  /** Whether {@code regex} matches some part of {@code text}. */
  public static boolean containsMatch(
      String text, String regex, boolean ignoresCase, EvaluationContext context) {
    return createMatcher(text, regex, ignoresCase ? Pattern.CASE_INSENSITIVE : 0, context).find();
  }

  /**
   * One match of a regular expression.
   *
   * @param groups the whole match, then each group's text, or null if it did not take part
   */
  public record RegexMatch(int start, int end, List<@Nullable String> groups) {}

  /**
   * Returns the successive matches, if none is empty and they are the same whether the engine
   * prefers the first alternative or the longest.
   */
  public static List<RegexMatch> findMatches(
      String text, String regex, boolean ignoresCase, EvaluationContext context) {
    int flags = ignoresCase ? Pattern.CASE_INSENSITIVE : 0;
    List<RegexMatch> matches =
        listMatches(createMatcher(text, regex, flags, context), text, context);
    requireModelled(
        matches.equals(
            listMatches(
                createMatcher(text, regex, flags | Pattern.LONGEST_MATCH, context), text, context)),
        "a match that depends on the order of alternatives");
    for (RegexMatch match : matches) {
      requireModelled(
          match.groups().stream().distinct().count() == 1
              || !(regex.contains("|") || regex.matches(".*(\\)[*+]|[*+?}]\\?).*")),
          "the text of a repeated, reluctant or alternative group");
    }
    return matches;
  }

  private static List<RegexMatch> listMatches(
      Matcher matcher, String text, EvaluationContext context) {
    List<RegexMatch> matches = new ArrayList<>();
    while (matcher.find()) {
      context.consumeSteps(text.length());
      requireModelled(matcher.end() > matcher.start(), "an empty match of a regular expression");
      List<@Nullable String> groups = new ArrayList<>();
      for (int group = 0; group <= matcher.groupCount(); group++) {
        groups.add(matcher.group(group));
      }
      matches.add(new RegexMatch(matcher.start(), matcher.end(), groups));
    }
    return matches;
  }

  /** Replaces each of {@code matches} in {@code text} by its {@code replacement}. */
  public static String replaceMatches(
      String text,
      List<RegexMatch> matches,
      Function<RegexMatch, String> replacement,
      EvaluationContext context) {
    StringBuilder result = new StringBuilder();
    int end = 0;
    for (RegexMatch match : matches) {
      result.append(text, end, match.start()).append(replacement.apply(match));
      context.checkTextLength(result.length());
      end = match.end();
    }
    return result.append(text, end, text.length()).toString();
  }

  /** Returns the parts of {@code text} before, between and after {@code matches}. */
  public static List<@Nullable Object> splitAtMatches(String text, List<RegexMatch> matches) {
    List<@Nullable Object> parts = new ArrayList<>();
    int end = 0;
    for (RegexMatch match : matches) {
      parts.add(text.substring(end, match.start()));
      end = match.end();
    }
    parts.add(text.substring(end));
    return parts;
  }

  private static Matcher createMatcher(
      String text, String regex, int flags, EvaluationContext context) {
    requireModelled(
        PRINTABLE.matchesAllOf(text), "a regular expression on other text than printable ASCII");
    requireModelled(regex.length() <= MAX_PATTERN_LENGTH, "a regular expression of this length");
    context.consumeSteps(1 + (long) text.length() * regex.length() / 8);
    return PATTERNS
        .getUnchecked(new CompilationKey(regex, flags))
        .orElseThrow(() -> new NotModelledException("this regular expression"))
        .matcher(text);
  }

  private static Optional<Pattern> compilePattern(CompilationKey key) {
    try {
      return PRINTABLE.matchesAllOf(key.regex()) && PORTABLE_SYNTAX.matcher(key.regex()).matches()
          ? Optional.of(Pattern.compile(key.regex(), key.flags()))
          : Optional.empty();
    } catch (PatternSyntaxException _) {
      return Optional.empty();
    }
  }
}
