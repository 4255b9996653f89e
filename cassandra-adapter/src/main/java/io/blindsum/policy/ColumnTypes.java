package io.blindsum.policy;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.core.BlindsumException;
import io.blindsum.internal.value.CqlTypes;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a policy may do with each CQL type. */
final class ColumnTypes {
  private static final Pattern WORD = Pattern.compile("\"[^\"]*+\"|\\w++");

  private ColumnTypes() {}

  /** Refuses a Java class's name, which would else be taken for that of a user type. */
  static void requireCqlNames(String type) {
    for (Matcher words = WORD.matcher(type); words.find(); ) {
      String word = words.group();
      Optional<String> meant = CqlTypes.nameForJavaClass(word);
      if (meant.isPresent() && Character.isUpperCase(word.charAt(0))) {
        throw new BlindsumException(
            "type: %s is a Java class. Write its CQL type, %s".formatted(word, meant.get()));
      }
    }
  }

  static boolean isFraction(DataType type) {
    return CqlTypes.isNumeric(type) && !CqlTypes.isInteger(type);
  }

  /** The one length that values are padded to, or -1 if lengths are only rounded up. */
  static int paddedLength(DataType type, boolean wide) {
    if (type.equals(DataTypes.VARINT) || type.equals(DataTypes.DECIMAL)) {
      // Room for 2^1024, a sign and a decimal's scale. Rounding up already hides all that
      // Symmetria can sum, and a number that is only sealed has no limit.
      return wide ? 136 : -1;
    }
    return CqlTypes.fixedLength(type);
  }
}
