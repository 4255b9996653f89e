package io.blindsum.internal.value;

import static io.blindsum.internal.value.Samples.ADDRESS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.datastax.oss.driver.api.core.type.DataTypes;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
  @Test
  void should_split_a_document_without_changing_a_value() {
    String padding = "x".repeat(50_000);
    String document =
        "{\"pad\":\"%s\", \"n\":1.500e3,\"\\\"B\\\"\" : [1, {\"}\": 2}] ,\"o\":{},\"z\":null}"
            .formatted(padding);

    assertThat(Json.members(document))
        .containsExactly(
            entry("pad", '"' + padding + '"'),
            entry("n", "1.500e3"),
            entry("\"B\"", "[1, {\"}\": 2}]"),
            entry("o", "{}"),
            entry("z", "null"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "[\"secret\"]", "{\"a\": secret}", "{\"a\": [\"secret\""})
  void should_refuse_a_bad_document_without_quoting_it(String document) {
    assertThatThrownBy(() -> Json.members(document))
        .isInstanceOf(InvalidValueException.class)
        .hasMessageNotContaining("secret")
        .hasNoCause();
  }

  @Test
  void should_follow_the_case_rules_for_field_names() {
    ByteBuffer address = Json.fromJson(ADDRESS, "{\"\\\"Zip\\\"\": 7, \"STREET\": \"Elm\"}");

    assertThat(Json.toJson(ADDRESS, address))
        .isEqualTo("{\"street\": \"Elm\", \"\\\"Zip\\\"\": 7}");
    assertThatThrownBy(() -> Json.fromJson(ADDRESS, "{\"Zip\": 7}"))
        .hasMessageContaining("unknown field");
  }

  @Test
  void should_call_a_decimal_with_no_digits_invalid() {
    assertThatThrownBy(() -> Json.toJson(DataTypes.DECIMAL, ByteBuffer.allocate(4)))
        .isInstanceOf(InvalidValueException.class);
  }
}
