package io.blindsum.internal.value;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.shaded.guava.common.net.InetAddresses;
import io.blindsum.internal.cql.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the values of a key that the client might read otherwise than the server would. */
public final class KeyValues {
  private KeyValues() {}

  /**
   * Whether a term takes the server to evaluate: it has an operator, a function that the client
   * lacks, a timestamp in the server's time zone, or the name of a host.
   */
  public static boolean needsServer(Term term, DataType type) {
    List<Term> children = term.children();
    if (term instanceof Term.Constant constant) {
      return constant.kind() == Term.Constant.ConstantKind.STRING
          && TupleConstants.anyField(type, constant.text(), KeyValues::dependsOnServer);
    } else if (term instanceof Term.Arithmetic
        || term instanceof Term.Negation
        || term instanceof Term.Cast) {
      return true;
    } else if (term instanceof Term.Hint hint) {
      // Only a native type can differ from the receiver's, and a user type's name has no fields.
      return needsServer(
          hint.operand(), CqlTypes.nativeType(hint.type().toLowerCase(Locale.ROOT)).orElse(type));
    } else if (term instanceof Term.Call call) {
      return NativeFunction.find(call.nativeName(), type)
          .map(
              function ->
                  function.parameterChoices().stream()
                      .anyMatch(
                          choice -> children.stream().anyMatch(each -> needsServer(each, choice))))
          .orElse(true);
    } else if (term instanceof Term.UdtLiteral literal && type instanceof UserDefinedType user) {
      return literal.fields().stream()
          .anyMatch(
              field ->
                  needsServer(
                      field.getValue(),
                      partType(user, user.getFieldNames().indexOf(field.getKey()))));
    } else if (term instanceof Term.Tuple && children.size() == 1 && !(type instanceof TupleType)) {
      return needsServer(children.get(0), type);
    }
    return IntStream.range(0, children.size())
        .anyMatch(i -> needsServer(children.get(i), partType(type, i)));
  }

  /** The timestamps in a JSON value of a type that are in the server's time zone. */
  public static List<String> localTimestamps(DataType type, String json) {
    List<String> found = new ArrayList<>();
    collect(type, JsonReader.parse(json), found);
    return found;
  }

  private static void collect(DataType type, @Nullable Object json, List<String> found) {
    if (json instanceof String text && ValueText.isComposite(type)) {
      collect(type, JsonReader.parse(text), found); // A composite value may stand in a string.
    } else if (json instanceof String text && isLocalTimestamp(type, text)) {
      found.add(text);
    } else if (json instanceof List<?> array) {
      IntStream.range(0, array.size())
          .forEach(i -> collect(partType(type, i), array.get(i), found));
    } else if (json instanceof Map<?, ?> object && type instanceof UserDefinedType user) {
      object.forEach(
          (name, value) ->
              collect(
                  partType(
                      user, user.getFieldNames().indexOf(Json.identifier(String.valueOf(name)))),
                  value,
                  found));
    } else if (json instanceof Map<?, ?> object) {
      object.forEach(
          (key, value) -> {
            collect(partType(type, 0), key, found);
            collect(partType(type, 1), value, found);
          });
    }
  }

  private static boolean dependsOnServer(DataType type, String text) {
    return type.equals(DataTypes.INET)
        ? !InetAddresses.isInetAddress(text)
        : isLocalTimestamp(type, text);
  }

  private static boolean isLocalTimestamp(DataType type, String text) {
    return type.equals(DataTypes.TIMESTAMP) && Temporals.isLocalTimestamp(text);
  }

  /** A part that the type does not have is taken for a blob, and is refused when it is read. */
  private static DataType partType(DataType type, int index) {
    if (Composites.hasFields(type)) {
      List<DataType> fields = Composites.fieldTypes(type);
      return index >= 0 && index < fields.size() ? fields.get(index) : DataTypes.BLOB;
    }
    return ValueText.isComposite(type) ? Composites.elementType(type, index) : DataTypes.BLOB;
  }
}
