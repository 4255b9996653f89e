package io.blindsum.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.blindsum.internal.cql.ResultColumn;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Values as SELECT JSON prints them and as INSERT JSON reads them. */
public final class Json {
  private Json() {}

  /** The JSON text of a valid value, character for character as Cassandra writes it. */
  public static String toJson(DataType type, @Nullable ByteBuffer value) {
    return ValueText.CASSANDRA.json(type, value);
  }

  /**
   * The bytes of a JSON value, or null for JSON's null. As in Cassandra, a number with a fraction
   * passes through a double even when it is bound for a decimal; a string keeps every digit.
   *
   * @throws InvalidValueException if the text is not JSON or does not fit the type
   */
  public static @Nullable ByteBuffer fromJson(DataType type, String json) {
    return JsonReader.encodeOrNull(type, JsonReader.parse(json));
  }

  /**
   * The members of a JSON object in order, from each key to the JSON text of its value. Of two
   * members with one key, the last wins.
   *
   * @throws InvalidValueException if the document is not a JSON object
   */
  public static Map<String, String> members(String document) {
    Map<String, String> members = new LinkedHashMap<>();
    try (JsonParser parser = JsonReader.MAPPER.createParser(document.toCharArray())) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new InvalidValueException("the JSON document is not an object");
      }
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        String key = parser.currentName();
        members.put(key, nextValue(parser, document));
      }
    } catch (IOException quotesTheDocument) {
      throw JsonReader.malformed();
    }
    return members;
  }

  /** The one value of a row of SELECT JSON, given the columns of the same SELECT without JSON. */
  public static ByteBuffer row(List<ResultColumn> columns, List<@Nullable ByteBuffer> values) {
    StringJoiner json = new StringJoiner(", ", "{", "}");
    for (int i = 0; i < columns.size(); i++) {
      ResultColumn column = columns.get(i);
      json.add(key(column.name()) + ": " + toJson(column.type(), values.get(i)));
    }
    return ByteBuffer.wrap(json.toString().getBytes(UTF_8));
  }

  /** The column or field that a key stands for: lower case, unless the key is in double quotes. */
  public static CqlIdentifier identifier(String key) {
    boolean quoted = key.length() > 1 && key.startsWith("\"") && key.endsWith("\"");
    return CqlIdentifier.fromInternal(
        quoted ? key.substring(1, key.length() - 1) : key.toLowerCase(Locale.US));
  }

  /** The key, as a JSON string, under which Cassandra prints a column or field. */
  public static String key(CqlIdentifier identifier) {
    String name = identifier.asInternal();
    return quote(name.equals(name.toLowerCase(Locale.US)) ? name : '"' + name + '"');
  }

  /** The JSON string that holds {@code text}. */
  public static String quote(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }

  private static String nextValue(JsonParser parser, String document) throws IOException {
    JsonToken token = parser.nextToken();
    if (token.isScalarValue()) {
      return token == JsonToken.VALUE_STRING ? quote(parser.getText()) : parser.getText();
    }
    int start = (int) parser.currentTokenLocation().getCharOffset();
    parser.skipChildren();
    return document.substring(start, (int) parser.currentLocation().getCharOffset());
  }
}
