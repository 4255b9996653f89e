package io.blindsum.core;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A setting of a scheme or an encoder, as a policy names it. Immutable.
 *
 * @param expected what a valid value looks like, to complete "must be ..."
 * @param parser throws {@link IllegalArgumentException} for a value that is not valid
 */
public record Option<T>(String name, T defaultValue, String expected, Function<String, T> parser) {

  public static Option<Integer> integer(String name, int defaultValue, int least, int most) {
    return new Option<>(
        name,
        defaultValue,
        "a whole number from " + least + " to " + most,
        text -> {
          int value = Integer.parseInt(text);
          require(least <= value && value <= most);
          return value;
        });
  }

  /** One of a few words. The first is the default. */
  public static Option<String> choice(String name, String... words) {
    List<String> allowed = List.of(words);
    return new Option<>(
        name,
        words[0],
        String.join(" or ", words),
        text -> {
          require(allowed.contains(text));
          return text;
        });
  }

  /** Off by default. */
  public static Option<Boolean> flag(String name) {
    return new Option<>(
        name,
        false,
        "true or false",
        text -> {
          require(text.equals("true") || text.equals("false"));
          return text.equals("true");
        });
  }

  /** A number of bytes, bare or with a unit such as {@code MB} or {@code MiB}. */
  public static Option<Long> size(String name, long defaultValue, long least, long most) {
    return new Option<>(
        name,
        defaultValue,
        "a size such as 64MB, from " + least + " to " + most + " bytes",
        text -> {
          Matcher size = Pattern.compile("(\\d{1,18}) ?(?:([kKmMgG])(i?)(B?)|B)?").matcher(text);
          require(size.matches());
          double bytes = Double.parseDouble(size.group(1));
          if (size.group(2) != null) {
            boolean decimal = size.group(3).isEmpty() && !size.group(4).isEmpty();
            int power = "KMG".indexOf(size.group(2).toUpperCase(Locale.ROOT)) + 1;
            bytes *= Math.pow(decimal ? 1000 : 1024, power);
          }
          require(least <= bytes && bytes <= most);
          return (long) bytes;
        });
  }

  /**
   * This option's value among a column's options, or its default.
   *
   * @throws BlindsumException if the value is not valid
   */
  public T read(Map<String, String> options) {
    String text = options.get(name);
    if (text == null) {
      return defaultValue;
    }
    try {
      return parser.apply(text.trim());
    } catch (IllegalArgumentException e) {
      throw new BlindsumException("option " + name + " must be " + expected);
    }
  }

  private static void require(boolean valid) {
    if (!valid) {
      throw new IllegalArgumentException();
    }
  }
}
