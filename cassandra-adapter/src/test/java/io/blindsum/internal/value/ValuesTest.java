package io.blindsum.internal.value;

import static io.blindsum.internal.value.Samples.hex;
import static io.blindsum.internal.value.Samples.type;
import static io.blindsum.internal.value.Samples.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.type.DataTypes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
  @Test
  void should_return_a_scalar_untouched() {
    ByteBuffer seven = hex("00000007");

    assertThat(Values.canonical(DataTypes.INT, seven)).isSameAs(seven).isEqualTo(hex("00000007"));
  }

  @Test
  void should_sort_a_set_and_drop_its_repeats() {
    ByteBuffer unsorted = value("list<int>", "[3, -1, 3, 2]");

    assertThat(Values.canonical(type("set<int>"), unsorted))
        .isEqualTo(value("list<int>", "[-1, 2, 3]"));
  }

  @ParameterizedTest
  @CsvSource({"list<int>, []", "set<int>, {}", "address, {street: null}"})
  void should_read_nothing_as_null_unless_frozen(String type, String literal) {
    ByteBuffer nothing = value(type, literal);

    assertThat(Values.canonical(type(type), nothing)).isNull();
    assertThat(Values.canonical(type("frozen<" + type + ">"), nothing)).isEqualTo(nothing);
  }

  @ParameterizedTest
  @CsvSource({
    "varint, 00000005, 05",
    "varint, ffff80, 80",
    "boolean, 07, 01",
    "decimal, 00000002 0096, 00000001 0f",
    "frozen<address>, 00000001 61 ffffffff, 00000001 61",
  })
  void should_give_equal_values_equal_bytes(String type, String written, String unique) {
    assertThat(Values.forEquality(type(type), hex(written))).isEqualTo(hex(unique));
    assertThat(Values.compare(type(type), hex(written), hex(unique))).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"7fffffff", "ffffffff", "00000001 7fffffff", "00000001 ffffffff"})
  void should_refuse_lengths_that_the_bytes_do_not_hold(String bytes) {
    assertThatThrownBy(() -> Values.canonical(type("list<blob>"), hex(bytes)))
        .isInstanceOf(InvalidValueException.class);
  }

  @Test
  void should_take_a_list_apart_and_pack_it_again() {
    ByteBuffer list = value("list<text>", "['a', '', 'bc']");
    List<ByteBuffer> elements = Values.elements(type("list<text>"), list);

    assertThat(elements).containsExactly(hex("61"), hex(""), hex("6263"));
    assertThat(Values.pack(elements)).isEqualTo(list);
  }

  @Test
  void should_strip_any_number_of_zeros_from_a_decimal_as_the_jdk_does() {
    for (int zeros : new int[] {0, 1, 2, 3, 7, 8, 9, 1000}) {
      for (long digits : new long[] {0, 1, -5, 1024, 3 << 20}) {
        BigDecimal number =
            new BigDecimal(BigInteger.TEN.pow(zeros).multiply(BigInteger.valueOf(digits)), 3);

        assertThat(KeyForms.normalForm(DataTypes.DECIMAL, Numbers.of(number)))
            .isEqualTo(Numbers.of(number.stripTrailingZeros()));
      }
    }
  }
}
