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
import org.junit.jupiter.params.provider.ValueSource;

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
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
  void should_follow_a_byte_order_mark(String charset) {
    byte[] bytes = ("\ufeff" + CLEAN).getBytes(Charset.forName(charset));

    assertClean(Parsed.of(bytes, options -> options));
    assertClean(
        Parsed.of(
            bytes,
            o -> o.withFormat(new FileFormat().withEncoding(Charset.forName("windows-1252")))));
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

  @ParameterizedTest
  @CsvSource({
    "windows-1250,Łódź,20002",
    "windows-1252,Zoë,20002",
    "windows-1251,Москва,20002",
    "Shift_JIS,東京,20002",
    "UTF-16LE,Ann,1",
    "UTF-16BE,Zoë,1"
  })
  void should_stop_at_any_other_encoding_until_it_is_named(String name, String word, int line) {
    Charset charset = Charset.forName(name);
    byte[] bytes = ("n,word\r\n" + "1,plain\r\n".repeat(20_000) + "2," + word).getBytes(charset);

    assertThatThrownBy(() -> Parsed.of(bytes, options -> options))
        .hasMessageContainingAll("line " + line + " ", "--encoding windows-1252");
    assertThat(Parsed.of(bytes, o -> o.withFormat(new FileFormat().withEncoding(charset))).rows())
        .last()
        .isEqualTo("2|" + word);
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

  @ParameterizedTest
  @ValueSource(strings = {",,$", ",-,-", ",kg,"})
  void should_reject_a_first_row_that_holds_nothing_but_units(String units) {
    Parsed parsed = Parsed.of("item,mass,cost\n" + units + "\na,1,2\nb,3,5\nc,9,8\n");

    assertThat(parsed.rows()).containsExactly("a|1|2", "b|3|5", "c|9|8");
    assertThat(parsed.rejects()).singleElement().asString().contains("units");
    assertThat(Parsed.of("item,mass\nd,-\na,1\nb,3\nc,9\n").rows()).startsWith("d|~");
  }

  @Test
  void should_drop_spaces_after_separators_though_quoted_fields_have_none() {
    assertThat(Parsed.of("id, name\n1, Ines\n2,\" Lee, Al\"\n").rows())
        .containsExactly("1|Ines", "2| Lee, Al");
  }

  @Test
  void should_read_full_width_digits_and_signs() {
    assertThat(Parsed.of("id,pay\n1,１２０．５０\n2,－３\n3,4\n").sum()).isEqualTo("121.50");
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
