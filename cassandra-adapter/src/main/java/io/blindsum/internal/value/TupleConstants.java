package io.blindsum.internal.value;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.cql.Term;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A tuple that is written as one constant, which Cassandra allows for no other composite type. A
 * blob constant gives the tuple's bytes. Any other is text such as {@code '1:@:a\:b'}, with colons
 * between the fields and {@code @} for null. There a tuple or user type has the same form, and a
 * blob, collection or vector is bare hexadecimal.
 */
final class TupleConstants {
  private static final Pattern SEPARATOR = Pattern.compile("(?<!\\\\):");

  private TupleConstants() {}

  static ByteBuffer parse(DataType tuple, Term.Constant constant) {
    ByteBuffer value =
        constant.kind() == Term.Constant.ConstantKind.HEX
            ? Scalars.parse(DataTypes.BLOB, Scalars.textOf(constant))
            : parse(tuple, Scalars.textOf(constant));
    Validation.check(tuple, value);
    return value;
  }

  /** Whether a test holds for the type and text of some field that has no fields itself. */
  static boolean anyField(DataType type, String text, BiPredicate<DataType, String> test) {
    if (!Composites.hasFields(type)) {
      return test.test(type, text);
    }
    List<DataType> types = Composites.fieldTypes(type);
    List<String> fields = split(text);
    return IntStream.range(0, Math.min(types.size(), fields.size()))
        .filter(i -> !fields.get(i).equals("@"))
        .anyMatch(i -> anyField(types.get(i), unescape(fields.get(i)), test));
  }

  private static ByteBuffer parse(DataType type, String text) {
    if (!Composites.hasFields(type)) {
      return CqlTypes.isNative(type) && !type.equals(DataTypes.BLOB)
          ? Scalars.parse(type, text)
          : Scalars.parse(DataTypes.BLOB, "0x" + text);
    }
    List<DataType> types = Composites.fieldTypes(type);
    List<String> fields = split(text);
    if (fields.size() > types.size()) {
      throw new InvalidValueException("too many elements for a " + CqlTypes.canonicalName(type));
    }
    List<@Nullable ByteBuffer> values = new ArrayList<>();
    for (String field : fields) {
      values.add(field.equals("@") ? null : parse(types.get(values.size()), unescape(field)));
    }
    return Composites.packFields(values);
  }

  private static List<String> split(String text) {
    return text.isEmpty() ? List.of() : List.of(SEPARATOR.split(text, -1));
  }

  private static String unescape(String field) {
    return field.replace("\\:", ":").replace("\\@", "@");
  }
}
