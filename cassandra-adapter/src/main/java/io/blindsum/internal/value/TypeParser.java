package io.blindsum.internal.value;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.internal.core.metadata.schema.ShallowUserDefinedType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads one type as it is written in CREATE TABLE. Used once, by one thread. */
final class TypeParser {
  private static final int MAX_DEPTH = 64;
  private static final Pattern NAME = Pattern.compile("[a-zA-Z]\\w*+|\"(?:[^\"]++|\"\")++\"");
  private static final Pattern DIMENSIONS = Pattern.compile("0*[1-9]\\d{0,8}");

  private final String text;
  private int position;

  TypeParser(String text) {
    this.text = text;
  }

  DataType parse() {
    DataType type = type(false, 0);
    skipSpaces();
    if (position < text.length()) {
      throw expected("the end");
    }
    return type;
  }

  private DataType type(boolean frozen, int depth) {
    if (depth > MAX_DEPTH) {
      throw new InvalidValueException("a type may be nested at most " + MAX_DEPTH + " deep");
    }
    String name = take(NAME, "a type name");
    String word = name.toLowerCase(Locale.ROOT);
    if (accept('<')) {
      DataType type = parameterized(word, frozen, depth + 1);
      expect('>');
      return type;
    }
    if (accept('.')) {
      return new ShallowUserDefinedType(
          identifier(name), identifier(take(NAME, "a type name")), frozen);
    }
    if (List.of("list", "set", "map", "tuple", "vector", "frozen").contains(word)) {
      throw expected("'<'");
    }
    return CqlTypes.nativeType(word)
        .orElseGet(() -> new ShallowUserDefinedType(null, identifier(name), frozen));
  }

  private DataType parameterized(String word, boolean frozen, int depth) {
    return switch (word) {
      case "frozen" -> {
        DataType type = type(true, depth);
        if (CqlTypes.isNative(type)) {
          throw invalid("only collections, tuples, vectors and user types can be frozen");
        }
        yield type;
      }
      case "list" -> DataTypes.listOf(type(frozen, depth), frozen);
      case "set" -> DataTypes.setOf(type(frozen, depth), frozen);
      case "map" -> {
        DataType key = type(frozen, depth);
        expect(',');
        yield DataTypes.mapOf(key, type(frozen, depth), frozen);
      }
      case "tuple" -> {
        List<DataType> components = new ArrayList<>();
        do {
          components.add(type(true, depth));
        } while (accept(','));
        yield DataTypes.tupleOf(components.toArray(DataType[]::new));
      }
      case "vector" -> {
        DataType element = type(true, depth);
        expect(',');
        yield DataTypes.vectorOf(element, Integer.parseInt(take(DIMENSIONS, "a positive length")));
      }
      default -> throw invalid(word + " takes no parameters");
    };
  }

  private static CqlIdentifier identifier(String name) {
    return CqlIdentifier.fromInternal(
        name.startsWith("\"")
            ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
            : name.toLowerCase(Locale.ROOT));
  }

  private String take(Pattern pattern, String what) {
    skipSpaces();
    Matcher matcher = pattern.matcher(text).region(position, text.length());
    if (!matcher.lookingAt()) {
      throw expected(what);
    }
    position = matcher.end();
    return matcher.group();
  }

  private boolean accept(char symbol) {
    skipSpaces();
    if (position < text.length() && text.charAt(position) == symbol) {
      position++;
      return true;
    }
    return false;
  }

  private void expect(char symbol) {
    if (!accept(symbol)) {
      throw expected("'" + symbol + "'");
    }
  }

  private void skipSpaces() {
    while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
      position++;
    }
  }

  private InvalidValueException expected(String what) {
    return invalid("expected " + what + " at character " + (position + 1));
  }

  private InvalidValueException invalid(String reason) {
    return new InvalidValueException("'" + text + "' is not a CQL type: " + reason);
  }
}
