package io.blindsum.loader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.BlindsumException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ReadingTest {
  private static final String CLEAN = "id,name,pay\n1,Zoë,10.50\n2,\"Li, Bo\",-3.25\n3,Ann,\n";

  static Stream<String> variants() {
    return Stream.of(
        CLEAN,
        CLEAN.strip(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replaceFirst("\n", ",\n"),
        CLEAN + ",,\n   \n\n",
        "Pay report\n\n" + CLEAN,
        "Pay report,,\n,,\n" + CLEAN,
        "Pay report, March\n" + CLEAN,
        "# Exported: 2024-01-31\n# Source: payroll\n" + CLEAN,
        "Exported:,2024-01-31\n\n" + CLEAN,
        "id;name;pay\n1;Zoë;10,50\n2;Li, Bo;-3,25\n3;Ann;\n",
        "sep=;\nid;name;pay\n1;Zoë;10,50\n2;Li, Bo;-3,25\n3;Ann;\n",
        "id\tname\tpay\n1\tZoë\t10.50\n2\tLi, Bo\t-3.25\n3\tAnn\t\n",
        "id|name|pay\n1|Zoë|10.50|\n2|Li, Bo|-3.25|\n3|Ann||\n",
        "id, name, pay\n1, Zoë, 10.50\n2, \"Li, Bo\" , -3.25\n3, Ann, \n",
        "\"ID\",\"Name \",\"PAY\"\n\"1\",\"Zoë\",\"10.50\"\n\"2\",\"Li, Bo\",\"-3.25\"\n\"3\",\"Ann\",\"\"\n",
        ",id,name,pay\n,1,Zoë,10.50\n,2,\"Li, Bo\",-3.25\n,3,Ann,\n",
        "{\"id\":1,\"name\":\"Zoë\",\"pay\":10.50}\n{\"pay\":-3.25,\"id\":2,\"name\":\"Li, Bo\"}\n{\"id\":3,\"name\":\"Ann\"}\n");
  }

  @ParameterizedTest
  @MethodSource("variants")
  void should_read_a_variant_as_the_clean_file(String text) {
    assertClean(Parsed.of(text));
  }

  @ParameterizedTest
  @CsvSource({
    "UTF-8,true",
    "UTF-16LE,true",
    "UTF-16BE,true",
    "UTF-32LE,true",
    "UTF-16LE,false",
    "UTF-16BE,false",
    "windows-1252,false"
  })
  void should_detect_the_encoding(String charset, boolean mark) {
    byte[] bytes = ((mark ? "\ufeff" : "") + CLEAN).getBytes(Charset.forName(charset));
    assertClean(Parsed.of(bytes, options -> options));
  }

  @Test
  void should_read_every_member_of_a_gzip_stream() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (String line : CLEAN.split("(?<=\n)", -1)) {
      try (OutputStream member = new GZIPOutputStream(bytes)) {
        member.write(line.getBytes(UTF_8));
      }
    }
    assertClean(Parsed.of(bytes.toByteArray(), options -> options));
  }

  @Test
  void should_detect_windows_1252_from_a_late_byte() {
    String text = "n,word\n" + "1,plain\n".repeat(20_000) + "2,5 €\n";
    Parsed parsed = Parsed.of(text.getBytes(Charset.forName("windows-1252")), options -> options);
    assertThat(parsed.rows()).last().isEqualTo("2|5 €");
  }

  @Test
  void should_ask_for_an_encoding_that_it_cannot_tell() {
    Charset cyrillic = Charset.forName("windows-1251");
    byte[] bytes = "n,town\n1,Москва\n".getBytes(cyrillic);
    assertThatThrownBy(() -> Parsed.of(bytes, options -> options))
        .hasMessageContainingAll("line 2", "--encoding");
    assertThat(Parsed.of(bytes, o -> o.withFormat(new FileFormat().withEncoding(cyrillic))).rows())
        .containsExactly("1|Москва");
  }

  @Test
  void should_keep_spaces_quotes_and_line_breaks_in_quoted_fields() {
    assertThat(Parsed.of("a,b\n\" a \"\"b\"\" \",\"x\r\ny\"\n").rows())
        .containsExactly(" a \"b\" |x\r\ny");
  }

  @Test
  void should_tell_null_from_empty_text() {
    assertThat(Parsed.of("a,b,c\n1,,\"\"\n").rows()).containsExactly("1|~|");
  }

  @Test
  void should_reject_bad_rows_and_go_on() {
    Parsed parsed =
        Parsed.of("a,b\n1,x\n2\n3,y,z\n4,\"5\" pipe\"\n5,\"two\nlines\"\n6,x,\n7,5\" nail\n");
    assertThat(parsed.rows()).containsExactly("1|x", "5|two\nlines", "7|5\" nail");
    assertThat(parsed.rejects())
        .containsExactly(
            "3: the row has 1 fields where 2 are expected",
            "4: the row has 3 fields where 2 are expected",
            "5: text follows a closing quote; a quote inside a field must be doubled",
            "8: the row has 3 fields where 2 are expected");
  }

  @Test
  void should_fail_if_a_quote_is_never_closed() {
    String text = "a,b\n1,x\n2,\"y\n3,z\n";
    assertThatThrownBy(() -> Parsed.of(text)).hasMessageContainingAll("line 3", "never closed");
    assertThat(Parsed.of(text, new FileFormat().withQuote(FileFormat.NONE)).rows())
        .containsExactly("1|x", "2|\"y", "3|z");
  }

  @Test
  void should_reject_units_repeated_headers_and_totals() {
    String text =
        "item,mass,cost\n,kg,EUR\n" + "a,1,2\n".repeat(6) + "item,mass,cost\nTotal,6,12\n";
    Parsed parsed = Parsed.of(text);
    assertThat(parsed.schema()).isEqualTo("item text, mass bigint, cost bigint");
    assertThat(parsed.rejects()).hasSize(3).allMatch(reason -> reason.contains("--keep-all-rows"));
    assertThat(Parsed.of(text, new FileFormat().withKeepAllRows(true)).rows()).hasSize(9);
  }

  @Test
  void should_keep_a_total_that_is_not_last() {
    assertThat(Parsed.of("firm,n\nTotal,1\nShell,2\n").rows())
        .containsExactly("Total|1", "Shell|2");
  }

  @Test
  void should_not_take_data_for_a_header() {
    for (String text : List.of("8\n9\n", "1,Ann,2.5\n2,Bo,3.5\n", "1|a|\n2|b|\n")) {
      assertThatThrownBy(() -> Parsed.of(text)).hasMessageContainingAll("line 1", "--columns");
    }
    assertThat(Parsed.of("8\n9\n", new FileFormat().withSkipLines(0)).schema())
        .isEqualTo("8 bigint");
    assertThat(Parsed.of("land,2019,2020\nfr,1,2\n").rows()).containsExactly("fr|1|2");
  }

  @Test
  void should_read_a_file_with_no_header() {
    FileFormat format = new FileFormat().withColumns(List.of("n", "note"));
    assertThat(Parsed.of("1|a, b|\n2|c, d|\n", format).rows()).containsExactly("1|a, b", "2|c, d");
    assertThat(Parsed.of("N,Note\n1,a\n", format).rows()).containsExactly("1|a");
    assertThatThrownBy(() -> Parsed.of("1,2,3\n", format))
        .hasMessageContainingAll("2 columns", "3 fields");
    assertThat(Parsed.of("1,5\n2,25\n", new FileFormat().withColumns(List.of("x"))).rows())
        .containsExactly("1.5", "2.25");
  }

  @Test
  void should_make_column_names_of_any_header() {
    Parsed parsed =
        Parsed.of("Größe (m²),Select,a,A,a_2,,Год,x); DROP TABLE t; --\n1,2,3,4,5,6,7,8\n");
    assertThat(parsed.schema().replace(" bigint", ""))
        .isEqualTo("große_m2, select, a, a_3, a_2, column_6, год, x_drop_table_t");
    assertThat(parsed.plan().insertCql()).contains("\"select\"", "\"год\"");
  }

  @Test
  void should_read_a_long_field_and_refuse_one_past_the_limit() {
    assertThat(Parsed.of("a,b\n1," + "x".repeat(2_000_000)).rows().get(0)).hasSize(2_000_002);
    assertThatThrownBy(() -> Parsed.of("a,b\n1,\"" + "x\n".repeat(8 << 20) + "\"\n"))
        .hasMessageContainingAll("line 2", "16 MiB");
    assertThatThrownBy(
            () ->
                Parsed.of(
                    "a,b\n1,2\n" + ",".repeat(20_000) + "x\n", new FileFormat().withSeparator(',')))
        .hasMessageContainingAll("line 3", "too many fields");
  }

  @Test
  void should_name_what_a_file_is_if_it_is_no_table() {
    assertThatThrownBy(() -> Parsed.of(""))
        .isInstanceOf(BlindsumException.class)
        .hasMessageContaining("empty");
    assertThatThrownBy(() -> Parsed.of("a,b\n")).hasMessageContaining("no rows");
    assertThatThrownBy(() -> Parsed.of("PK\3\4rest")).hasMessageContaining("save it as CSV");
    assertThatThrownBy(() -> Parsed.of("[\n{\"a\": 1}\n]"))
        .hasMessageContaining("one object a line");
  }

  @Test
  void should_keep_json_strings_as_text_and_reject_broken_lines() {
    Parsed parsed =
        Parsed.of(
            "{\"a\":\"12\",\"b\":[1, {}]}\n{\"a\":\n{\"a\":\"NULL\",\"b\":null}\n{\"a\":1,\"a\":2}\n");
    assertThat(parsed.schema()).isEqualTo("a text, b text");
    assertThat(parsed.rows()).containsExactly("12|[1, {}]", "NULL|~");
    assertThat(parsed.rejects()).hasSize(2);
  }

  private static void assertClean(Parsed parsed) {
    assertThat(parsed.schema()).isEqualTo("id bigint, name text, pay decimal");
    assertThat(parsed.rows()).containsExactly("1|Zoë|10.50", "2|Li, Bo|-3.25", "3|Ann|~");
    assertThat(parsed.rejects()).isEmpty();
  }
}
