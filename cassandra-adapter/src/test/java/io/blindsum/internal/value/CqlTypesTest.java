package io.blindsum.internal.value;

import static io.blindsum.internal.value.Samples.type;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CqlTypesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INT                                  | int                 |  4
          varchar                              | text                | -1
          inet                                 | inet                | 16
          frozen< map<Text, frozen<set<int>>>> | map<text,set<int>>  | -1
          tuple<int, blob>                     | tuple<int,blob>     | -1
          vector<float, 3>                     | vector<float,3>     | 12
          vector<smallint, 3>                  | vector<smallint,3>  | -1
          list<frozen<shop.Address>>           | list<"address">     | -1
          "A""b"                               | "A""b"              | -1
          """)
  void should_keep_the_names_that_stored_cells_depend_on(String text, String name, int length) {
    assertThat(CqlTypes.canonicalName(CqlTypes.parse(text))).isEqualTo(name);
    assertThat(CqlTypes.fixedLength(CqlTypes.parse(text))).isEqualTo(length);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "list",
        "list<int",
        "map<int>",
        "int<int>",
        "frozen<int>",
        "vector<int, 0>",
        "int x"
      })
  void should_refuse_what_is_not_a_type(String text) {
    assertThatThrownBy(() -> CqlTypes.parse(text))
        .isInstanceOf(InvalidValueException.class)
        .hasMessageContaining("is not a CQL type");
  }

  @Test
  void should_refuse_endless_nesting() {
    assertThatThrownBy(() -> CqlTypes.parse("list<".repeat(100_000))).hasMessageContaining("64");
  }

  @Test
  void should_resolve_user_types_and_keep_them_frozen() {
    UserDefinedType address = (UserDefinedType) type("frozen<address>");

    assertThat(address.isFrozen()).isTrue();
    assertThat(address.getFieldTypes()).containsExactly(DataTypes.TEXT, DataTypes.INT);
    assertThatThrownBy(() -> type("list<adress>")).hasMessageContaining("no type adress");
  }
}
