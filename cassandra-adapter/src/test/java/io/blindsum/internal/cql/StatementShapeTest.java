package io.blindsum.internal.cql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatementShapeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "k = 1 | k = 23456",
        "k = 1.5 | k = 20.25",
        "k = 0x00 | k = 0xCAFE",
        "k = 'a' | k = 'FROM \"secrets\" -- $$'",
        "k = f47ac10b-58cc-4372-a567-0e02b2c3d479 | k = 00000000-0001-11e0-8000-000000000000"
      })
  void should_be_the_same_where_only_constants_differ(String one, String other) {
    assertThat(StatementShape.of("SELECT * FROM t WHERE " + one))
        .isNotNull()
        .isEqualTo(StatementShape.of("SELECT * FROM t WHERE " + other));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "t1 | t2",
        "t_1 | t_2",
        "k1.t | k2.t",
        "\"1\" | \"2\"",
        "\"'a'\" | \"'b'\"",
        "\"a\"\" 1\" | \"a\"\" 2\"",
        "abcdef12 | abcdef13"
      })
  void should_differ_where_names_do(String one, String other) {
    assertThat(StatementShape.of("SELECT * FROM " + one))
        .isNotEqualTo(StatementShape.of("SELECT * FROM " + other));
  }

  @ParameterizedTest
  @ValueSource(strings = {"/* ' */ a '", "-- '\n a '", "// '\n a '", "$$'$$ a '", "'a", "\"a"})
  void should_give_up_where_a_quote_may_not_start_a_string(String text) {
    assertThat(StatementShape.of("SELECT " + text)).isNull();
  }
}
