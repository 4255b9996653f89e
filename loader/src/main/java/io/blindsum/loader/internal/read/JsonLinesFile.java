package io.blindsum.loader.internal.read;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.blindsum.core.BlindsumException;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A file of one JSON object a line. Its columns are the keys of all lines. Not thread-safe. */
final class JsonLinesFile implements TableFile {
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  private record Value(String text, boolean quoted) {
    static final Value NULL = new Value("", false);
  }

  private final TextSource source;
  private final List<String> header;

  JsonLinesFile(TextSource source) {
    this.source = source;
    Set<String> keys = new LinkedHashSet<>();
    try (Records lines = lines()) {
      for (Fields line; (line = lines.next()) != null; ) {
        Map<String, Value> object = parse(line.text(0));
        if (object != null) {
          keys.addAll(object.keySet());
        }
        if (keys.size() > CsvRecords.FIELD_LIMIT) {
          throw new BlindsumException(source.name() + " has too many keys: the limit is 16,384");
        }
      }
    }
    if (keys.isEmpty()) {
      throw new BlindsumException(source.name() + " has no line that is a whole JSON object");
    }
    header = List.copyOf(keys);
  }

  static boolean isOne(TextSource source, ReadOptions options) {
    if (options.separator() != null || options.dialect() != null || !options.columns().isEmpty()) {
      return false;
    }
    List<Fields> first = FileSample.take(source, Dialect.LINES, 1).records();
    String line = first.isEmpty() ? "" : first.get(0).trimmedText(0);
    if (line.equals("[") || line.equals("{") || line.startsWith("[{\"")) {
      throw new BlindsumException(
          source.name() + " is a JSON document. Convert it to one object a line (jq -c '.[]')");
    }
    return line.startsWith("{\"") || parse(line) != null;
  }

  @Override
  public TextSource source() {
    return source;
  }

  @Override
  public List<String> header() {
    return header;
  }

  @Override
  public boolean suggestsDecimalComma() {
    return false;
  }

  @Override
  public boolean rejectTotals() {
    return false;
  }

  @Override
  public String describe() {
    return source.charset().name() + ", JSON Lines";
  }

  @Override
  public Records rows() {
    Records lines = lines();
    Fields row = new Fields(true);
    return new Records() {
      @Override
      public @Nullable Fields next() {
        Fields line = lines.next();
        if (line == null) {
          return null;
        }
        Map<String, Value> object = parse(line.text(0));
        if (object == null) {
          line.reject("the line is not one JSON object with distinct keys");
          return line;
        }
        row.begin(line.line());
        for (String key : header) {
          Value value = object.getOrDefault(key, Value.NULL);
          row.add(value.text().toCharArray(), 0, value.text().length(), value.quoted());
        }
        return row;
      }

      @Override
      public void close() {
        lines.close();
      }
    };
  }

  private Records lines() {
    return new CsvRecords(source, Dialect.LINES);
  }

  /** The members of the object, with nested ones as JSON text; null if the line is not one. */
  private static @Nullable Map<String, Value> parse(String line) {
    Map<String, Value> members = new LinkedHashMap<>();
    try (JsonParser parser = JSON.createParser(line)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return null;
      }
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        String key = parser.getText();
        JsonToken token = parser.nextToken();
        Value value;
        if (token.isStructStart()) {
          int start = (int) parser.currentTokenLocation().getCharOffset();
          parser.skipChildren();
          int end = (int) parser.currentTokenLocation().getCharOffset() + 1;
          value = new Value(line.substring(start, end), true);
        } else if (token == JsonToken.VALUE_NULL) {
          value = Value.NULL;
        } else {
          value = new Value(parser.getText(), token == JsonToken.VALUE_STRING);
        }
        if (members.put(key, value) != null) {
          return null;
        }
      }
      return parser.nextToken() == null ? members : null;
    } catch (IOException e) {
      return null;
    }
  }
}
