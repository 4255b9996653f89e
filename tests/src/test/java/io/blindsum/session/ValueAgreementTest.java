package io.blindsum.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.data.ByteUtils;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.cql.Span;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Json;
import io.blindsum.internal.value.Literals;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the client does to values, judged by what Cassandra's own types do to them. */
class ValueAgreementTest {
  private static final String REJECTED = "rejected";

  /** JSON values that each type must accept or reject as Cassandra does. */
  private static final List<String> JSON_VALUES =
      """
      0 | -1 | 127 | 128 | 32768 | 2147483648 | 9223372036854775808 | 1.0 | 1.50 | 1e3 | -0.0 | 1e400
      0.16413409062205825123 | true | "" | "1" | "+1" | " 1" | "-129" | "1.50" | "1e3" | "NaN" | "1f"
      "TRUE" | "yes" | "é" | "0x" | "0xCAfe" | "0xabc" | "cafe" | "4294967295" | "4294967296"
      "2024-02-29" | "2023-02-29" | "2024-2-9" | "-0001-01-01" | "+12345-01-01" | "2024-02-29Z"
      "2024-02-29+0100" | "2024-02-29+01:00" | "2024-02-29 UTC" | "2024-02-29 13:30" | "2024-13-01 1:1"
      "2024-2-9T3:4:5" | "2024-02-29 13:30:54.234+0530" | "2024-02-29T13:30:54.234567Z"
      "2024-02-29 13:30:54 PST" | "2024-02-29 13:30 Pacific Standard Time" | "2024-02-29 13:30 -08"
      "2024-02-29 13:30:54-08:00" | "2023-02-31 10:00Z" | "2024-02-29 24:00Z" | "2024-02-29 13"
      "13:30:54" | "1:2:3.4" | "13:30:54.123456789" | "13:30:54.1234567891" | "24:00:00" | "13:30"
      "13:30:54." | "86399999999999" | "86400000000000" | " 13:30:54 "
      "1y2mo3w4d5h6m7s8ms9us10ns" | "-1D" | "5µs" | "1h1d" | "P1Y2M3DT4H5M6S" | "P2W" | "0s"
      "P0001-02-03T04:05:06" | "3000000000d"
      "123e4567-e89b-12d3-a456-426614174000" | "123E4567-E89B-42D3-A456-426614174000" | "1-1-1-1-1"
      [] | [3, 1, 3] | [1, null] | ["b", "a"] | [1, "a"] | [null, null] | [1.5, 2, 3] | "[2, 1]"
      [[2, 1], []] | {} | {"b": 1, "a": 2} | {"a": null} | {"[2, 1]": "x"} | {"2": [1], "1": []}
      """
          .lines()
          .flatMap(line -> Stream.of(line.split(" \\| ", -1)))
          .toList();

  private final Random random = new Random(3);
  private final RandomValues values = new RandomValues(random);

  static Stream<String> types() {
    return Stream.concat(
        RandomValues.SCALAR_TYPES.stream(),
        Stream.of(
            "frozen<list<int>>",
            "frozen<set<int>>",
            "frozen<set<text>>",
            "frozen<set<timeuuid>>",
            "frozen<map<text, int>>",
            "frozen<map<int, list<double>>>",
            "frozen<map<set<int>, text>>",
            "frozen<list<set<varint>>>",
            "tuple<int, text>",
            "vector<float, 3>",
            "vector<text, 2>",
            "vector<smallint, 2>"));
  }

  @ParameterizedTest
  @MethodSource("types")
  void should_order_and_print_values_as_cassandra_does(String cql) {
    DataType type = CqlTypes.parse(cql);
    CassandraJudge.Type judge = CassandraJudge.type(cql);
    for (int i = 0; i < 200; i++) {
      ByteBuffer left = Values.canonical(type, values.bytes(type));
      ByteBuffer right = Values.canonical(type, values.bytes(type));
      String json = judge.toJson(left);

      assertThat(Integer.signum(Values.compare(type, left, right)))
          .as("%s against %s", json, judge.toJson(right))
          .isEqualTo(Integer.signum(judge.compare(left, right)));
      assertThat(Json.toJson(type, left)).isEqualTo(json);
      assertThat(Json.fromJson(type, json)).as(json).isEqualTo(judge.fromJson(json));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 127, 128, 16_383, 16_384, 2_097_151, 2_097_152})
  void should_write_the_length_of_a_vectors_element_as_cassandra_does(int length) {
    String cql = "vector<text, 2>";
    String json = "[\"" + "x".repeat(length) + "\", \"y\"]";

    assertThat(Json.fromJson(CqlTypes.parse(cql), json))
        .isEqualTo(CassandraJudge.type(cql).fromJson(json));
  }

  @ParameterizedTest
  @MethodSource("types")
  void should_reject_the_same_damaged_bytes_as_cassandra(String cql) {
    DataType type = CqlTypes.parse(cql);
    CassandraJudge.Type judge = CassandraJudge.type(cql);
    for (int i = 0; i < 400; i++) {
      ByteBuffer value = damage(values.bytes(type));
      Object verdict =
          outcome(
              () -> {
                judge.validate(value);
                // A negative count passes Cassandra's check, and fails when it binds the value.
                if (cql.startsWith("frozen") && value.getInt(0) < 0) {
                  judge.compose(value);
                }
                return true;
              });

      assertThat(outcome(() -> Values.canonical(type, value) != null))
          .as(ByteUtils.toHexString(value))
          .isEqualTo(verdict);
    }
  }

  @ParameterizedTest
  @MethodSource("types")
  void should_read_json_as_cassandra_does(String cql) {
    DataType type = CqlTypes.parse(cql);
    CassandraJudge.Type judge = CassandraJudge.type(cql);
    // Cassandra takes any other string for a host name, and would look it up.
    List<String> inputs =
        cql.equals("inet")
            ? List.of("1", "\"\"", "\"10.0.0.1\"", "\"::1\"", "\"::ffff:10.0.0.1\"")
            : JSON_VALUES;

    assertThat(inputs)
        .allSatisfy(
            json ->
                assertThat(outcome(() -> Json.fromJson(type, json)))
                    .as(json)
                    .isEqualTo(outcome(() -> judge.fromJson(json))));
  }

  @ParameterizedTest
  @MethodSource("types")
  void should_read_a_tuple_in_a_string_as_cassandra_does(String field) {
    String cql = "tuple<" + field + ", text>";
    CassandraJudge.Type judge = CassandraJudge.type(cql);
    Stream<String> fields =
        field.equals("inet")
            ? Stream.of("", "10.0.0.1", "::1")
            : Stream.concat(
                JSON_VALUES.stream().map(json -> json.replace("\"", "")),
                Stream.of("@", "\\@", "a\\", "00000000", "000000010000000400000009", "1:a", "1:@"));

    assertThat(fields.flatMap(text -> Stream.of(text, text.replace(":", "\\:") + ":b")))
        .allSatisfy(
            text -> {
              Term constant =
                  new Term.Constant(new Span(0, 0), Term.Constant.ConstantKind.STRING, text);
              assertThat(
                      outcome(
                          () ->
                              Literals.encode(constant, CqlTypes.parse(cql), (marker, as) -> null)))
                  .as(text)
                  .isEqualTo(outcome(() -> judge.fromString(text)));
            });
  }

  private ByteBuffer damage(ByteBuffer value) {
    int length = Math.max(0, value.remaining() + values.oneOf(List.of(0, 0, 0, 1, -1, -4, -99)));
    byte[] bytes = new byte[length];
    value.get(bytes, 0, Math.min(length, value.remaining()));
    if (length > 0 && random.nextBoolean()) {
      bytes[random.nextInt(length)] =
          values.oneOf(List.of(0, 1, 0x80, 0xc0, 0xc1, 0xe0, 0xed, 0xf0, 0xf7, 0xff)).byteValue();
    }
    return ByteBuffer.wrap(bytes);
  }

  private static Object outcome(Supplier<Object> action) {
    try {
      return action.get();
    } catch (InvalidValueException | CassandraJudge.Rejection e) {
      return REJECTED;
    }
  }
}
