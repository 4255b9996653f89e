package io.blindsum.internal.expression;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.api.core.type.VectorType;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import com.datastax.oss.driver.api.core.uuid.Uuids;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.NumberType;
import io.blindsum.internal.value.Temporals;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that hide a value or a part of it, such as {@code mask_inner}. */
final class MaskFunctions {
  private MaskFunctions() {}

  static Map<String, ScalarFunctions.Overloads> all() {
    return Map.of(
        "masknull",
            ScalarFunctions.byFirstType(
                type -> List.of(new Signature(List.of(type), type, values -> null))),
        "maskdefault",
            ScalarFunctions.byFirstType(
                type -> List.of(new Signature(List.of(type), type, values -> standIn(type)))),
        "maskreplace",
            ScalarFunctions.byFirstType(
                type -> List.of(new Signature(List.of(type, type), type, values -> values.get(1)))),
        "maskhash",
            ScalarFunctions.byFirstType(
                type -> withOptionalText(List.of(type), DataTypes.BLOB, MaskFunctions::hash)),
        "maskinner", ScalarFunctions.byFirstType(type -> partial(type, true)),
        "maskouter", ScalarFunctions.byFirstType(type -> partial(type, false)));
  }

  private static List<Signature> withOptionalText(
      List<DataType> parameters, DataType result, Signature.Implementation body) {
    List<DataType> longer = Stream.concat(parameters.stream(), Stream.of(DataTypes.TEXT)).toList();
    return List.of(new Signature(parameters, result, body), new Signature(longer, result, body));
  }

  private static String optionalText(ByteRow arguments, int index, String usual) {
    ByteBuffer given = index < arguments.size() ? arguments.get(index) : null;
    return given == null ? usual : ScalarFunctions.textOf(given);
  }

  private static @Nullable ByteBuffer hash(ByteRow arguments) {
    ByteBuffer value = arguments.get(0);
    try {
      MessageDigest digest = MessageDigest.getInstance(optionalText(arguments, 1, "SHA-256"));
      if (value == null) {
        return null;
      }
      digest.update(value.duplicate());
      return ByteBuffer.wrap(digest.digest());
    } catch (NoSuchAlgorithmException quotesTheName) {
      throw new InvalidValueException("this JVM lacks the algorithm that mask_hash was given");
    }
  }

  private static List<Signature> partial(DataType type, boolean inner) {
    return CqlTypes.isText(type)
        ? withOptionalText(
            List.of(type, DataTypes.INT, DataTypes.INT), type, values -> cover(values, inner))
        : List.of();
  }

  /** Covers the characters between the first and the last few, or else those few. */
  private static @Nullable ByteBuffer cover(ByteRow arguments, boolean inner) {
    String padding = optionalText(arguments, 3, "*");
    ByteBuffer value = arguments.get(0);
    if (padding.length() != 1) {
      throw new InvalidValueException("the padding of a mask must be one character");
    } else if (value == null) {
      return null;
    }
    char[] text = ScalarFunctions.textOf(value).toCharArray();
    int first = countAt(arguments, 1);
    int last = text.length - 1 - countAt(arguments, 2);
    for (int i = 0; i < text.length; i++) {
      if ((i >= first && i <= last) == inner) {
        text[i] = padding.charAt(0);
      }
    }
    return ScalarFunctions.bytesOf(new String(text));
  }

  private static int countAt(ByteRow arguments, int index) {
    Number count = NumberType.INT.read(arguments.get(index));
    return count == null ? 0 : count.intValue();
  }

  /** What {@code mask_default} shows for any value of a type. */
  private static ByteBuffer standIn(DataType type) {
    if (type instanceof VectorType vector) {
      return Values.collect(
          type, Collections.nCopies(vector.getDimensions(), standIn(vector.getElementType())));
    } else if (type instanceof TupleType tuple) {
      return Values.packFields(
          tuple.getComponentTypes().stream().map(MaskFunctions::standIn).toList());
    } else if (type instanceof UserDefinedType user) {
      return Values.packFields(user.getFieldTypes().stream().map(MaskFunctions::standIn).toList());
    } else if (CqlTypes.isNumeric(type)) {
      return requireNonNull(NumberType.of(type).datum(0).bytes());
    }
    return switch (type.getProtocolCode()) {
      case ProtocolConstants.DataType.ASCII, ProtocolConstants.DataType.VARCHAR ->
          ScalarFunctions.bytesOf("****");
      case ProtocolConstants.DataType.DATE -> Temporals.dateAt(0);
      case ProtocolConstants.DataType.TIMEUUID ->
          requireNonNull(TypeCodecs.TIMEUUID.encode(Uuids.startOf(0), ProtocolVersion.DEFAULT));
      case ProtocolConstants.DataType.DURATION -> ByteBuffer.allocate(3);
      case ProtocolConstants.DataType.BLOB -> ByteBuffer.allocate(0);
      // An IPv4 address of zeros, or a collection's count.
      case ProtocolConstants.DataType.INET,
          ProtocolConstants.DataType.LIST,
          ProtocolConstants.DataType.SET,
          ProtocolConstants.DataType.MAP ->
          ByteBuffer.allocate(4);
      default -> ByteBuffer.allocate(Math.max(0, CqlTypes.fixedLength(type)));
    };
  }
}
