package io.blindsum.loader.internal.value;

import static io.blindsum.internal.value.ValueText.isComposite;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.ContainerType;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Json;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a collection, tuple, user type or vector, in JSON or as {@code cqlsh} prints it. That is
 * not quite CQL: dates, times and fields' names have no quotes, and a null field is left blank. So
 * the type, and not the syntax, says what comes next. Used once.
 */
public final class CompositeParser {
  private static final Pattern TIME = Pattern.compile("\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?");

  private final String text;
  private final BiFunction<DataType, String, @Nullable ByteBuffer> scalars;
  private int position;

  private CompositeParser(String text, BiFunction<DataType, String, @Nullable ByteBuffer> scalars) {
    this.text = text;
    this.scalars = scalars;
  }

  /**
   * Returns the value's bytes.
   *
   * @param scalars encodes a part that has no parts itself
   * @throws InvalidValueException if the text is no value of the type
   */
  public static @Nullable ByteBuffer parse(
      DataType type, String text, BiFunction<DataType, String, @Nullable ByteBuffer> scalars) {
    CompositeParser parser = new CompositeParser(text, scalars);
    ByteBuffer value = parser.value(type);
    parser.require(parser.peek() == 0 && parser.position == text.length());
    return Values.canonical(type, value);
  }

  private @Nullable ByteBuffer value(DataType type) {
    char first = peek();
    if (first == '\'' || first == '"') {
      // In JSON, a map's key is a string whatever its type.
      return isComposite(type) ? parse(type, string(), scalars) : scalars.apply(type, string());
    } else if (!isComposite(type) || "[{(".indexOf(first) < 0) {
      String word = word(type.equals(DataTypes.TIME));
      if (word.isEmpty() || word.equalsIgnoreCase("null") || word.equals("None")) {
        return null;
      }
      require(!isComposite(type) && !CqlTypes.isText(type));
      return scalars.apply(type, word);
    } else if (type instanceof UserDefinedType user) {
      return userValue(user);
    } else if (type instanceof TupleType tuple) {
      List<@Nullable ByteBuffer> fields = new ArrayList<>();
      forEachPart(
          () -> {
            require(fields.size() < tuple.getComponentTypes().size());
            fields.add(value(tuple.getComponentTypes().get(fields.size())));
          });
      return Values.packFields(fields);
    }
    return collection(type);
  }

  private ByteBuffer collection(DataType type) {
    List<ByteBuffer> parts = new ArrayList<>();
    forEachPart(
        () -> {
          if (type instanceof MapType map) {
            parts.add(element(map.getKeyType()));
            require(skip(':'));
            parts.add(element(map.getValueType()));
          } else {
            parts.add(element(((ContainerType) type).getElementType()));
          }
        });
    return Values.collect(type, parts);
  }

  private ByteBuffer element(DataType type) {
    ByteBuffer element = value(type);
    if (element == null) {
      throw new InvalidValueException("a collection cannot hold a null");
    }
    return element;
  }

  private ByteBuffer userValue(UserDefinedType type) {
    @Nullable ByteBuffer[] fields = new ByteBuffer[type.getFieldNames().size()];
    forEachPart(
        () -> {
          boolean quoted = peek() == '"';
          String name = quoted ? string() : word(false);
          int index = type.getFieldNames().indexOf(CqlIdentifier.fromInternal(name));
          index = index >= 0 ? index : type.getFieldNames().indexOf(Json.identifier(name));
          require(index >= 0 && fields[index] == null && skip(':'));
          fields[index] = value(type.getFieldTypes().get(index));
        });
    return Values.packFields(Arrays.asList(fields));
  }

  private void forEachPart(Runnable part) {
    char close = "]})".charAt("[{(".indexOf(text.charAt(position++)));
    if (!skip(close)) {
      do {
        part.run();
      } while (skip(','));
      require(skip(close));
    }
  }

  /** A JSON string, or one of CQL, in which a quote is doubled. */
  private String string() {
    int start = position;
    char quote = text.charAt(position++);
    while (true) {
      require(position < text.length());
      char c = text.charAt(position++);
      if (quote == '"' ? c == '\\' : c == quote && text.startsWith("'", position)) {
        position++;
      } else if (c == quote) {
        break;
      }
    }
    return quote == '\''
        ? text.substring(start + 1, position - 1).replace("''", "'")
        : UTF_8
            .decode(
                Objects.requireNonNull(
                    Json.fromJson(DataTypes.TEXT, text.substring(start, position))))
            .toString();
  }

  private String word(boolean mayHaveColons) {
    int start = position;
    Matcher time = TIME.matcher(text).region(start, text.length());
    position = mayHaveColons && time.lookingAt() ? time.end() : start;
    while (position < text.length() && ",:]})".indexOf(text.charAt(position)) < 0) {
      position++;
    }
    return text.substring(start, position).strip();
  }

  /** Moves past spaces, and returns the next character or 0. */
  private char peek() {
    while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
      position++;
    }
    return position < text.length() ? text.charAt(position) : 0;
  }

  private boolean skip(char c) {
    boolean found = peek() == c;
    position += found ? 1 : 0;
    return found;
  }

  private void require(boolean valid) {
    if (!valid) {
      throw new InvalidValueException("the value is neither JSON nor a CQL literal of its type");
    }
  }
}
