package io.blindsum.internal.expression;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.value.CqlArithmetic;
import io.blindsum.internal.value.Json;
import io.blindsum.internal.value.NativeFunction;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Cassandra's native scalar functions, by their lower-case names without underscores. */
public final class ScalarFunctions {
  /** The overloads of one function that some arguments may mean. */
  interface Overloads {
    List<Signature> of(List<Operand> arguments);
  }

  private static final Map<String, Overloads> FUNCTIONS = functions();

  private ScalarFunctions() {}

  /** Whether the client can evaluate a function in a selector. */
  public static boolean has(String name) {
    return FUNCTIONS.containsKey(name) || ofValues(name).isPresent();
  }

  static List<Signature> overloads(String name, List<Operand> arguments) {
    Overloads known = FUNCTIONS.get(name);
    if (known != null) {
      return known.of(arguments);
    }
    NativeFunction function = ofValues(name).orElseThrow();
    if (function.parameterChoices().isEmpty()) {
      return List.of(
          new Signature(
              List.of(),
              function.result(),
              none -> function.body().apply(function.result(), ByteBuffer.allocate(0))));
    }
    return function.parameterChoices().stream()
        .map(
            type ->
                new Signature(
                    List.of(type),
                    function.result(),
                    values -> {
                      ByteBuffer value = values.get(0);
                      return value == null ? null : function.body().apply(type, value);
                    }))
        .toList();
  }

  /** The functions that a written value may have too. */
  private static Optional<NativeFunction> ofValues(String name) {
    return name.equals("fromjson") ? Optional.empty() : NativeFunction.find(name, DataTypes.BLOB);
  }

  /** A function that has overloads for whatever type its first argument has. */
  static Overloads byFirstType(Function<DataType, List<Signature>> overloads) {
    return arguments -> {
      DataType type = arguments.isEmpty() ? null : arguments.get(0).preferredType();
      return type == null ? List.of() : overloads.apply(type);
    };
  }

  static ByteBuffer bytesOf(String text) {
    return ByteBuffer.wrap(text.getBytes(UTF_8));
  }

  static String textOf(ByteBuffer text) {
    return UTF_8.decode(text.duplicate()).toString();
  }

  private static Map<String, Overloads> functions() {
    Map<String, Overloads> all = new HashMap<>();
    all.put("abs", any -> Operators.ofNumber(CqlArithmetic::abs));
    all.put("round", any -> Operators.ofNumber(CqlArithmetic::round));
    all.put("exp", any -> Operators.ofNumber(CqlArithmetic::exp));
    all.put("log", any -> Operators.ofNumber(CqlArithmetic::log));
    all.put("log10", any -> Operators.ofNumber(CqlArithmetic::log10));
    all.put("floor", any -> TimeFunctions.floor());
    all.put("tojson", byFirstType(type -> List.of(toJson(type))));
    all.putAll(CollectionFunctions.all());
    all.putAll(MaskFunctions.all());
    all.putAll(SimilarityFunctions.all());
    return Map.copyOf(all);
  }

  private static Signature toJson(DataType type) {
    return new Signature(
        List.of(type),
        DataTypes.TEXT,
        values -> {
          ByteBuffer value = values.get(0);
          return bytesOf(
              Json.toJson(type, value == null || Values.isEmptyScalar(type, value) ? null : value));
        });
  }
}
