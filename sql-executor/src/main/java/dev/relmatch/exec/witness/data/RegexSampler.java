package dev.relmatch.exec.witness.data;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Generates text that is likely to match a regular expression in any engine's syntax. It accepts
 * every pattern, and its work and its result are bounded, since patterns are untrusted.
 */
final class RegexSampler {
  private static final int MAX_LENGTH = 200;
  private static final String DIGITS = "0123456789";
  private static final String LOWER_CASE = "abcdefghijklmnopqrstuvwxyz";
  private static final String ALPHABET = LOWER_CASE + DIGITS + "ABCXYZ -_.,/:@";
  private static final CharMatcher METACHARACTERS = CharMatcher.anyOf("\\[(^$+*|");
  private static final Pattern QUANTIFIER =
      Pattern.compile("(?:([*+?])|\\{(\\d{1,3})(,\\d{0,3})?})[?+]?");
  private static final Pattern GROUP_PREFIX = Pattern.compile("\\?(P?<\\w+>|[a-z]*:?)");
  private static final Pattern POSIX_CLASS = Pattern.compile("\\[:(\\w+):]");
  private static final ImmutableMap<String, String> POSIX_MEMBERS =
      ImmutableMap.of(
          "digit", DIGITS, "xdigit", DIGITS, "upper", "ABC", "space", " ", "punct", ".,");

  private final String pattern;
  private final SplittableRandom random;
  private int position;
  private int remainingAtomCount = 10 * MAX_LENGTH;

  private RegexSampler(String pattern, SplittableRandom random) {
    this.pattern = pattern;
    this.random = random;
  }

  /** Whether {@code text} has a character that is special in a regular expression. */
  static boolean looksLikePattern(String text) {
    return text.length() > 1 && METACHARACTERS.matchesAnyOf(text);
  }

  static String generateMatch(String pattern, SplittableRandom random) {
    return pattern.length() > MAX_LENGTH
        ? pattern
        : new RegexSampler(pattern, random).sampleAlternatives();
  }

  private String sampleAlternatives() {
    List<StringBuilder> alternatives = new ArrayList<>(List.of(new StringBuilder()));
    while (position < pattern.length() && pattern.charAt(position) != ')') {
      if (pattern.charAt(position) == '|') {
        position++;
        alternatives.add(new StringBuilder());
      } else {
        appendRepetition(alternatives.getLast());
      }
    }
    position++;
    return alternatives.get(random.nextInt(alternatives.size())).toString();
  }

  private void appendRepetition(StringBuilder text) {
    int start = position;
    String atom = sampleAtom();
    Matcher quantifier = accept(QUANTIFIER);
    int end = position;
    int count = 1;
    if (quantifier != null && quantifier.group(1) == null) {
      count =
          Integer.parseInt(quantifier.group(2))
              + (quantifier.group(3) == null ? 0 : random.nextInt(2));
    } else if (quantifier != null) {
      count = (quantifier.group(1).equals("+") ? 1 : 0) + random.nextInt(2);
    }
    for (int index = 0;
        index < count && text.length() < MAX_LENGTH && remainingAtomCount-- > 0;
        index++) {
      position = start;
      text.append(index == 0 ? atom : sampleAtom());
    }
    position = end;
  }

  private @Nullable Matcher accept(Pattern token) {
    Matcher matcher =
        token.matcher(pattern).region(Math.min(position, pattern.length()), pattern.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    position = matcher.end();
    return matcher;
  }

  private String sampleAtom() {
    char first = pattern.charAt(position++);
    return switch (first) {
      case '^', '$' -> "";
      case '.' -> pickCharacter(LOWER_CASE);
      case '\\' -> pickCharacter(readEscape());
      case '[' -> pickCharacter(readCharacterClass());
      case '(' -> {
        accept(GROUP_PREFIX);
        yield sampleAlternatives();
      }
      default -> String.valueOf(first);
    };
  }

  private String pickCharacter(String members) {
    return members.isEmpty()
        ? ""
        : String.valueOf(members.charAt(random.nextInt(members.length())));
  }

  /** Returns the characters that the escape after a backslash matches. */
  private String readEscape() {
    char escaped = position < pattern.length() ? pattern.charAt(position++) : '\\';
    return switch (escaped) {
      case 'd' -> DIGITS;
      case 'w', 'D', 'S' -> LOWER_CASE;
      case 's', 'W' -> " ";
      case 'A', 'Z', 'z', 'b', 'm', 'M', 'y' -> "";
      default -> String.valueOf(escaped);
    };
  }

  /** Returns some members of the class after an opening bracket. */
  private String readCharacterClass() {
    boolean negated = pattern.startsWith("^", position);
    position += negated ? 1 : 0;
    StringBuilder members = new StringBuilder();
    while (position < pattern.length() && (members.isEmpty() || pattern.charAt(position) != ']')) {
      Matcher posixClass = accept(POSIX_CLASS);
      if (posixClass != null) {
        members.append(POSIX_MEMBERS.getOrDefault(posixClass.group(1), LOWER_CASE));
        continue;
      }
      char first = pattern.charAt(position++);
      members.append(first == '\\' ? readEscape() : String.valueOf(first));
      if (pattern.startsWith("-", position)
          && position + 1 < pattern.length()
          && pattern.charAt(position + 1) != ']') {
        int last = Math.min(pattern.charAt(position + 1), first + LOWER_CASE.length());
        for (int member = first + 1; member <= last; member++) {
          members.append((char) member);
        }
        position += 2;
      }
    }
    position++;
    return negated ? CharMatcher.anyOf(members).removeFrom(ALPHABET) : members.toString();
  }
}
