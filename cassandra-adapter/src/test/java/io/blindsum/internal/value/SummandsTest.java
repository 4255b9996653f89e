package io.blindsum.internal.value;

import static io.blindsum.internal.value.Samples.hex;
import static io.blindsum.internal.value.Samples.type;
import static io.blindsum.internal.value.Samples.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.core.cell.Summand;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SummandsTest {
  @ParameterizedTest
  @CsvSource({
    "tinyint, -128, 0, -128",
    "bigint, -9223372036854775808, 0, -9223372036854775808",
    "bigint, 9223372036854775807, 1, 92233720368547758070",
    "varint, 123456789012345678901234, 0, 123456789012345678901234",
    "decimal, 445, 17, 44500000000000000000",
    "decimal, 1.500, 2, 150",
    "decimal, -1.5e3, 2, -150000",
    "decimal, 0e2000000000, 2, 0",
    "double, 0.125, 2, 12",
    "double, 0.375, 2, 38",
    "double, 2.675, 2, 267",
    "double, -1e-300, 6, 0",
    "float, 0.1, 10, 1000000015",
  })
  void should_scale_a_number(String type, String literal, int scale, BigInteger expected) {
    ByteBuffer value = value(type, literal);

    assertThat(Summands.of(type(type), value, scale)).isEqualTo(Summand.of(expected));
  }

  @Test
  void should_round_doubles_near_a_tie_as_exact_arithmetic_does() {
    Random random = new Random(1);
    for (int i = 0; i < 50_000; i++) {
      int scale = random.nextInt(20);
      double tie = ((random.nextLong() >> random.nextInt(8, 64)) + 0.5) / Math.pow(10, scale);
      double number = tie + Math.ulp(tie) * random.nextInt(-2, 3);

      assertThat(Summands.of(DataTypes.DOUBLE, Numbers.ofDouble(number), scale))
          .isEqualTo(
              Summand.of(
                  new BigDecimal(number).setScale(scale, RoundingMode.HALF_EVEN).unscaledValue()));
    }
  }

  @ParameterizedTest
  @Timeout(60)
  @CsvSource({
    "decimal, 7.777, more than 2 digits",
    "decimal, 7e-2000000000, more than 2 digits",
    "decimal, 7e2000000000, 2^1024",
    "double, NaN, finite",
    "float, -Infinity, finite",
    "int, blobAsInt(0x), write null",
    "'vector<float, 2>', '[7, NaN]', finite",
  })
  void should_refuse_what_cannot_be_summed(String type, String literal, String reason) {
    assertThatThrownBy(() -> Summands.of(type(type), value(type, literal), 2))
        .isInstanceOf(InvalidValueException.class)
        .hasMessageContaining(reason)
        .hasMessageNotContaining("7")
        .hasNoCause();
  }

  @Test
  void should_take_a_vector_element_by_element() {
    assertThat(Summands.of(type("vector<float, 2>"), hex("3fc00000 c0000000"), 0))
        .isEqualTo(Summand.of(new float[] {1.5f, -2}));
  }
}
