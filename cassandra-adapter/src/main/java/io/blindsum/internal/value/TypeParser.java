package io.blindsum.internal.value;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.internal.core.metadata.schema.ShallowUserDefinedType;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.CqlTokens;
import io.blindsum.internal.cql.grammar.CqlLexer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;

/** Reads one type as it is written in CREATE TABLE. Used once, by one thread. */
final class TypeParser {
  private static final int MAX_DEPTH = 64;
  private static final Pattern DIMENSIONS = Pattern.compile("0*[1-9]\\d{0,8}");

  private final String text;
  private final CqlLexer lexer;
  private Token next;

  TypeParser(String text) {
    this.text = text;
    this.lexer = CqlTokens.lexerOf(text);
    this.next = lexer.nextToken();
  }

  DataType parse() {
    DataType type = type(false, 0);
    if (next.getType() != Token.EOF) {
      throw expected("the end");
    }
    return type;
  }

  private DataType type(boolean frozen, int depth) {
    if (depth > MAX_DEPTH) {
      throw new InvalidValueException("a type may be nested at most " + MAX_DEPTH + " deep");
    }
    String name = take(CqlNames::isName, "a type name");
    String word = name.toLowerCase(Locale.ROOT);
    if (accept('<')) {
      DataType type = parameterized(word, frozen, depth + 1);
      expect('>');
      return type;
    }
    if (accept('.')) {
      return new ShallowUserDefinedType(
          CqlNames.parse(name), CqlNames.parse(take(CqlNames::isName, "a type name")), frozen);
    }
    if (List.of("list", "set", "map", "tuple", "vector", "frozen").contains(word)) {
      throw expected("'<'");
    }
    return CqlTypes.nativeType(word)
        .orElseGet(() -> new ShallowUserDefinedType(null, CqlNames.parse(name), frozen));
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
        yield DataTypes.vectorOf(
            element, Integer.parseInt(take(DIMENSIONS.asMatchPredicate(), "a positive length")));
      }
      default -> throw invalid(word + " takes no parameters");
    };
  }

  private String take(Predicate<String> wanted, String what) {
    String token = next.getText();
    if (!wanted.test(token)) {
      throw expected(what);
    }
    next = lexer.nextToken();
    return token;
  }

  private boolean accept(char symbol) {
    boolean found = next.getText().equals(String.valueOf(symbol));
    next = found ? lexer.nextToken() : next;
    return found;
  }

  private void expect(char symbol) {
    if (!accept(symbol)) {
      throw expected("'" + symbol + "'");
    }
  }

  private InvalidValueException expected(String what) {
    return invalid("expected " + what + " at character " + (next.getStartIndex() + 1));
  }

  private InvalidValueException invalid(String reason) {
    return new InvalidValueException("'" + text + "' is not a CQL type: " + reason);
  }
}
