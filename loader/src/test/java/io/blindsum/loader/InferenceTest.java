package io.blindsum.loader;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InferenceTest {
  /** A tab-separated file whose column v holds these values, which are set apart by " & ". */
  private static String column(String values) {
    return Arrays.stream(values.split(" & ", -1))
        .map(v -> "r\t" + v)
        .collect(joining("\n", "k\tv\n", "\n"));
  }

  private static String values(Parsed parsed) {
    return parsed.rows().stream().map(row -> row.substring(2)).collect(joining(" & "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          1 & -2 & +3 &  4 => bigint => 1 & -2 & 3 & 4
          12.0 & 5.15148E+05 & 1e3 => bigint => 12 & 515148 & 1000
          12.00 & 3.00 => decimal => 12.00 & 3.00
          1.5e-3 & .5 & 2e2 => decimal => 0.0015 & 0.5 & 200
          1.234 & 0.678 => decimal => 1.234 & 0.678
          $1,200.50 & - $220.00 &  $-    & ($0.50) & $(1.25) & $-2 & -$3 & 4 => decimal => 1200.50 & -220.00 & 0 & -0.50 & -1.25 & -2 & -3 & 4
          9,13 € & 1.100,00 € & -0,13€ & (5 €) & - € & 7 €- & € 12,- => decimal => 9.13 & 1100.00 & -0.13 & -5 & 0 & -7 & 12
          CHF 1'200.50 & -3 CHF & CHF 12.– => decimal => 1200.50 & -3 & 12
          R$ 1.200,50 & R$ 3 => decimal => 1200.50 & 3
          12 zł & 1 200 zł => bigint => 12 & 1200
          (1.50) & (2.25) => decimal => -1.50 & -2.25
          $5 & 6 € => text => $5 & 6 €
          CAD101 & CAD102 => text => CAD101 & CAD102
          TOP 10 & TOP 20 => text => TOP 10 & TOP 20
          5 kg & 6 kg => text => 5 kg & 6 kg
          1. & 2. => text => 1. & 2.
          0000120.50 & 0000009.25 => decimal => 120.50 & 9.25
          000120 & -000050 & 000007- => bigint => 120 & -50 & -7
          00501 & 10001 => text => 00501 & 10001
          008.45 & 250.1 => text => 008.45 & 250.1
          01.02 & 03.04 => text => 01.02 & 03.04
          428.E+03 & 1.E+00 => bigint => 428000 & 1
          2019.04.19. & 2019. 4. 20. & 2019.04.21 => date => 2019-04-19 & 2019-04-20 & 2019-04-21
          Sunday, Sept. 5th 2021 & 5 September 2021 & 5Sep2021 => date => 2021-09-05 & 2021-09-05 & 2021-09-05
          20210307T101500Z & 20210307T101500+0100 => timestamp => 2021-03-07T10:15:00Z & 2021-03-07T09:15:00Z
          2021-03-07 10:00:00+00 & 2021-03-07 10:00 UTC & 2021-03-07 10:00 GMT+1 & 2021-03-07 10:00:00,5 => timestamp => 2021-03-07T10:00:00Z & 2021-03-07T10:00:00Z & 2021-03-07T09:00:00Z & 2021-03-07T10:00:00.500Z
          20210307 & 1615075200000 => bigint => 20210307 & 1615075200000
          24:00 & 25:61 => text => 24:00 & 25:61
          1,234 & 1,234,567 => bigint => 1234 & 1234567
          1,234 & 2.5 => decimal => 1234 & 2.5
          1,234 & 0,125 => decimal => 1.234 & 0.125
          1.234,5 & 1.234 => decimal => 1234.5 & 1234
          1 234,5 & 1'000 => decimal => 1234.5 & 1000
          12,34,567 => bigint => 1234567
          (5) & 6- & −7 & 8 => bigint => -5 & -6 & -7 & 8
          9223372036854775807 & -9223372036854775808 => bigint => 9223372036854775807 & -9223372036854775808
          9223372036854775808 => varint => 9223372036854775808
          1 & NA & n/a & null & \\N & NaN & - => bigint => 1 & ~ & ~ & ~ & ~ & ~ & ~
          NA & FR & NULL & null & \\N => text => NA & FR & ~ & null & ~
          007 & 120 => text => 007 & 120
          +4915112345678 => text => +4915112345678
          (1) & (2) => text => (1) & (2)
          1,2,3 & 12,34 => text => 1,2,3 & 12,34
          TRUE & false => boolean => true & false
          Y & n => boolean => true & false
          F & F => text => F & F
          NO & NO => text => NO & NO
          0 & 1 => bigint => 0 & 1
          2021-03-07 & 2021/3/8 => date => 2021-03-07 & 2021-03-08
          03/04/2021 & 13/04/2021 => date => 2021-04-03 & 2021-04-13
          3/4/2021 & 3/14/2021 => date => 2021-03-04 & 2021-03-14
          31.01.2024 => date => 2024-01-31
          7 Mar 2021 & 07-MAR-2021 & March 7th, 2021 & Sun, 7 Mar 2021 => date => 2021-03-07 & 2021-03-07 & 2021-03-07 & 2021-03-07
          2021-02-30 => text => 2021-02-30
          1.2.10 & 1.3.11 => text => 1.2.10 & 1.3.11
          2021-03-07T10:00:00Z & 2021-03-07 15:30:00.5+05:30 => timestamp => 2021-03-07T10:00:00Z & 2021-03-07T10:00:00.500Z
          2021-03-07 05:00 -0500 & 3/17/2021 12:05 AM => timestamp => 2021-03-07T10:00:00Z & 2021-03-17T00:05:00Z
          2021-03-07 10:00 EST => text => 2021-03-07 10:00 EST
          09:30 & 1:05 pm & 23:59:59.123456789 => time => 09:30:00 & 13:05:00 & 23:59:59.123456789
          1:50 & 1:25 => text => 1:50 & 1:25
          123E4567-e89b-12d3-a456-426614174000 => uuid => 123e4567-e89b-12d3-a456-426614174000
          """)
  void should_infer_the_type_and_read_the_values(String spelt, String type, String expected) {
    Parsed parsed = Parsed.of(column(spelt));
    assertThat(parsed.schema()).isEqualTo("k text, v " + type);
    assertThat(values(parsed)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          1,234 & 17 => --decimal-mark v=comma
          25.000 & 1.500 & 750 => --decimal-mark v=comma
          €1.500 & €2 => --decimal-mark v=comma
          1.5 & 2,5 => --decimal-mark v=point
          03/04/2021 & 05/05/2021 => --date-order v=dmy
          13/04/2021 & 04/13/2021 => --date-order v=mdy
          3/14/51 => --first-year
          """)
  void should_name_the_column_and_the_option_where_a_file_is_ambiguous(
      String spelt, String option) {
    assertThatThrownBy(() -> Parsed.of(column(spelt)))
        .hasMessageContainingAll("Column v ", "line ", option);
  }

  @Test
  void should_let_options_settle_each_doubt() {
    assertThat(values(Parsed.of(column("1,234"), new FileFormat().withDecimalComma("V", true))))
        .isEqualTo("1.234");
    assertThat(values(Parsed.of(column("1,234"), new FileFormat().withDecimalComma("*", false))))
        .isEqualTo("1234");
    FileFormat dates = new FileFormat().withDayFirst("v", true).withFirstYear(1950);
    assertThat(values(Parsed.of(column("3/4/51 & 3/4/49"), dates)))
        .isEqualTo("1951-04-03 & 2049-04-03");
    assertThat(values(Parsed.of(column("NULL & ?"), new FileFormat().withNulls(List.of("?")))))
        .isEqualTo("NULL & ~");
  }

  @Test
  void should_doubt_a_point_unless_another_column_or_a_scale_settles_it() {
    assertThatThrownBy(() -> Parsed.of("a;b\nx;1.234\n")).hasMessageContaining("--decimal-mark b=");
    assertThat(Parsed.of("a;b\n2,5;1.234\n").rows()).containsExactly("2.5|1234");
    assertThatThrownBy(() -> Parsed.of("a,b\nx,1.234\n")).hasMessageContaining("--decimal-mark b=");
    assertThatThrownBy(() -> Parsed.of("a;b\n1.1;1.234\n"))
        .hasMessageContaining("--decimal-mark b=");
    assertThat(Parsed.of("a,b\n2.5,1.234\n").rows()).containsExactly("2.5|1.234");
    assertThat(Parsed.of("a,b\nx,1.234\n", o -> o.withScale("b", 3)).rows())
        .containsExactly("x|1.234");
  }

  @Test
  void should_never_add_two_currencies() {
    String file = column("$5 & 6 & 7 €");

    assertThat(Parsed.of(file).notes()).contains("line 4 has a second currency");
    assertThatThrownBy(() -> Parsed.of(file, o -> o.withType("v", "decimal")))
        .hasMessageContaining("second currency on line 4");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          timestamp => => 1615075200000 & 0 & -86400000 & 2021-03-08 => 2021-03-07T00:00:00Z & 1970-01-01T00:00:00Z & 1969-12-31T00:00:00Z & 2021-03-08T00:00:00Z
          timestamp => => 20210307101500 & 20210308 => 2021-03-07T10:15:00Z & 2021-03-08T00:00:00Z
          time => => 101500 & 000001 => 10:15:00 & 00:00:01
          => epoch-seconds => 1615075200 & 1615075200.5 => 2021-03-07T00:00:00Z & 2021-03-07T00:00:00.500Z
          => epoch-micros => 1615075200000999 => 2021-03-07T00:00:00Z
          => epoch-days => 18693 & -1 => 2021-03-07 & 1969-12-31
          => yyyyMMddHHmm => 202103071015 => 2021-03-07T10:15:00Z
          => yy/MM/dd => 21/03/07 & 68/01/01 => 2021-03-07 & 1968-01-01
          => d MMM yyyy h.mm a VV => 7 mar 2021 1.05 PM Europe/Paris => 2021-03-07T12:05:00Z
          => HH'h'mm => 09h30 => 09:30:00
          """)
  void should_read_counts_and_stated_formats_of_time(
      String type, String format, String spelt, String expected) {
    FileFormat options = new FileFormat().withFirstYear(1950);
    if (format != null) {
      options.withTimeFormat("v", format);
    }

    Parsed parsed =
        Parsed.of(
            column(spelt), o -> (type == null ? o : o.withType("v", type)).withFormat(options));

    assertThat(values(parsed)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "timestamp,1615075200",
    "timestamp,1615075200000000",
    "timestamp,202103071015",
    "date,44262"
  })
  void should_stop_at_a_count_whose_unit_is_not_clear(String type, String spelt) {
    assertThatThrownBy(() -> Parsed.of(column(spelt), o -> o.withType("v", type)))
        .hasMessageContainingAll("line 2", "--time-format v=");
  }

  @Test
  void should_try_a_pattern_for_all_columns_on_each() {
    Parsed parsed =
        Parsed.of("a,b\n07032021,12\n", new FileFormat().withTimeFormat("*", "ddMMyyyy"));

    assertThat(parsed.rows()).containsExactly("2021-03-07|12");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"dd/mm/yyyy", "YYYY-MM-dd", "yyyy-MM-DD", "yyyy-MM-dd hh:mm", "%Y-%m-%d", "epoch"})
  void should_refuse_a_pattern_that_would_lose_a_part(String pattern) {
    assertThatThrownBy(() -> new FileFormat().withTimeFormat("v", pattern))
        .hasMessageContaining("--time-format takes");
  }

  @Test
  void should_infer_from_the_last_row_too() {
    Parsed parsed =
        Parsed.of("a,b,c\n" + "1,1,01/02/2021\n".repeat(5000) + "0.125,secret,13/02/2021\n");
    assertThat(parsed.schema()).isEqualTo("a decimal, b text, c date");
    assertThat(parsed.plan().columns().get(1).policy().scale()).isEqualTo(3);
    assertThat(parsed.rows().get(0)).isEqualTo("1|1|2021-02-01");
    assertThat(parsed.notes())
        .contains("Column b", "line 5002", "--type b=bigint")
        .doesNotContain("secret");
  }

  @Test
  void should_read_local_times_in_the_stated_zone_and_reject_those_that_it_lacks() {
    Parsed parsed =
        Parsed.of(
            column("2021-07-01 12:00 & 2021-03-28 02:30 & 2021-10-31 02:30"),
            new FileFormat().withTimeZone(ZoneId.of("Europe/Paris")));
    assertThat(values(parsed)).isEqualTo("2021-07-01T10:00:00Z");
    assertThat(parsed.rejects()).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          int => 2147483647 & 2147483648 & 1.5 & secret => 2147483647
          tinyint => -128 & -129 => -128
          bigint => 1e18 & 1e19 => 1000000000000000000
          float => 0.5 & 1e39 & NaN => 0.5
          date => 20210307 & 2021-03-07 10:00 => 2021-03-07
          boolean => 1 & 2 => true
          ascii => a & é => a
          inet => 10.0.0.1 & secret.example => 10.0.0.1
          list<decimal> => [0.12345678901234567890] & [secret => [0.12345678901234567890]
          """)
  void should_reject_what_a_stated_type_cannot_hold(String type, String spelt, String kept) {
    Parsed parsed =
        Parsed.of(
            column(spelt),
            options -> options.withType("v", type).withScale("*", 2).withScheme("symmetria"));
    assertThat(values(parsed)).isEqualTo(kept);
    assertThat(parsed.rejects())
        .isNotEmpty()
        .allSatisfy(reason -> assertThat(reason).contains("column v").doesNotContain("secret"));
  }

  @Test
  void should_reject_what_the_column_cannot_sum() {
    Parsed parsed =
        Parsed.of(
            column("1.50 & 1.500 & 1.505 & 1e30"),
            o -> o.withScale("v", 2).withScheme("symmetria"));
    assertThat(values(parsed)).isEqualTo("1.50 & 1.500");
    assertThat(parsed.rejects()).hasSize(2);
  }

  @Test
  void should_seal_without_a_summand_what_the_default_scheme_cannot_sum() {
    Parsed parsed = Parsed.of(column("1e30 & 1"));
    assertThat(parsed.rejects()).isEmpty();
    assertThat(parsed.plan().columns().get(2).policy().isSummable()).isFalse();
    assertThat(parsed.notes()).contains("--scheme paillier");
  }

  @Test
  void should_read_any_decimal_exactly() {
    Random random = new Random(6);
    List<String> numbers = new ArrayList<>();
    for (int i = 0; i < 3000; i++) {
      BigInteger digits = new BigInteger(random.nextInt(100), random);
      numbers.add(
          new BigDecimal(random.nextBoolean() ? digits : digits.negate(), random.nextInt(25))
              .toPlainString());
    }
    String spelt = String.join(" & ", numbers);
    assertThat(values(Parsed.of(column(spelt)))).isEqualTo(spelt);
  }
}
