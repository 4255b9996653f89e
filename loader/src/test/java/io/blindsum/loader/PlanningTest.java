package io.blindsum.loader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.policy.ColumnPolicy;
import io.blindsum.policy.Policy;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanningTest {
  private static final String STAFF = "Dept,Id,Net Pay,name\na,1,1.50,Ann\na,2,2.25,Bo\n";
  private static final Policy EMPTY = Policy.builder().build();

  private static String preview(
      Policy policy, UnaryOperator<LoadOptions> changes, String... files) {
    LoadOptions options = changes.apply(new LoadOptions("HR.staff"));
    for (String file : files) {
      options.withStream("in.csv", new ByteArrayInputStream(file.getBytes(UTF_8)));
    }
    return new Loader(options, LoadListener.SILENT).preview(policy, null);
  }

  @Test
  void should_encrypt_all_but_the_key() {
    assertThat(preview(EMPTY, options -> options.withKey("dept,ID"), STAFF))
        .contains("CREATE TABLE hr.staff", "net_pay decimal", "PRIMARY KEY (dept, id)", "2 rows")
        .contains("net_pay { type = decimal, scale = 2", "name { type = text")
        .doesNotContain("id {", "dept {");
  }

  @Test
  void should_generate_a_key_if_there_is_none() {
    assertThat(preview(EMPTY, options -> options.withEncrypted(List.of("Net Pay")), STAFF))
        .contains("row_id uuid", "PRIMARY KEY (row_id)", "net_pay {")
        .doesNotContain("name {");
    assertThatThrownBy(() -> preview(EMPTY, options -> options, "row_id,a\n1,2\n"))
        .hasMessageContaining("--key row_id");
  }

  @Test
  void should_encrypt_key_columns_for_equality() {
    assertThat(
            preview(
                EMPTY,
                o -> o.withKey("(dept,id),name").withEncrypted(List.of("id", "name")),
                STAFF))
        .contains(
            "PRIMARY KEY ((dept, id), name)",
            "id { type = bigint, equality = true }",
            "unordered = true");
  }

  @Test
  void should_refuse_an_option_that_names_no_column() {
    assertThatThrownBy(
            () -> preview(EMPTY, options -> options.withEncrypted(List.of("salery")), STAFF))
        .hasMessageContainingAll("salery", "net_pay");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          Pay (€),Pay ($) => Pay ($) => pay_2
          Pay (€),Pay ($) => Pay (€) => pay
          Pay (€),Pay ($) => pay ($) => pay_2
          Pay (€),Pay ($) => Pay $ => pay_2
          Pay (€),Pay ($) => pay_2 => pay_2
          Résumé,Resume => Résumé => resume
          pay,Pay => Pay => pay_2
          Net Pay,x => NETPAY => net_pay
          a,a => a_2 => a_2
          """)
  void should_encrypt_just_the_column_that_is_named(String header, String name, String column) {
    Parsed parsed = Parsed.of(header + "\n1,2\n", options -> options.withEncrypted(List.of(name)));

    assertThat(parsed.plan().policies().keySet())
        .map(id -> id.asInternal())
        .containsExactly(column);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          Pay (€),Pay ($) => pay => fits the columns pay and pay_2
          Pay (€),Pay ($) => Pay => fits the columns
          Pay ($),pay => pay => fits the columns
          a,a => a => fits the columns
          Net pay,NetPay => net-pay => fits the columns
          Pay (€),x => Pay ($) => no column
          """)
  void should_stop_at_a_name_that_does_not_fit_one_column(
      String header, String name, String message) {
    String file = header + "\n1,2\n";

    assertThatThrownBy(() -> Parsed.of(file, o -> o.withEncrypted(List.of(name))))
        .hasMessageContaining(message);
    assertThatThrownBy(() -> Parsed.of(file, o -> o.withKey(name))).hasMessageContaining(message);
    assertThatThrownBy(() -> Parsed.of(file, o -> o.withType(name, "text")))
        .hasMessageContaining(message);
  }

  @Test
  void should_match_alike_headers_of_several_files_by_their_spelling() {
    assertThat(preview(EMPTY, o -> o, "Pay (€),Pay ($)\n1,0.5\n", "Pay ($),Pay (€)\n0.5,1\n"))
        .contains("pay bigint", "pay_2 decimal");
  }

  @ParameterizedTest
  @CsvSource({
    "250.1 250.10,text",
    "12E3 12000,text",
    "5 +5,text",
    "0 -0,text",
    "1'000 1000,text",
    "1.5 2.50,decimal"
  })
  void should_keep_a_key_text_only_if_its_spellings_would_merge(String keys, String type) {
    Parsed parsed =
        Parsed.of("w,k,v\n1," + keys.replace(" ", ",1\n1,") + ",2\n", o -> o.withKey("w,k"));

    assertThat(parsed.schema()).isEqualTo("w bigint, k " + type + ", v bigint");
    assertThat(parsed.rows()).hasSize(2);
  }

  @Test
  void should_not_take_a_rejected_row_or_a_copy_for_a_different_row() {
    Parsed parsed = Parsed.of("k,v\n1,5\n1,x\n1,5\n", o -> o.withKey("k").withType("v", "int"));

    assertThat(parsed.rows()).containsOnly("1|5");
  }

  @Test
  void should_follow_a_policy_that_is_there_and_refuse_to_contradict_it() {
    Policy policy =
        Policy.builder()
            .withColumn("hr.staff", "net_pay", ColumnPolicy.builder("decimal").withScale(1).build())
            .build();
    assertThat(preview(policy, options -> options, STAFF))
        .contains("scale = 1", "rejected: 1")
        .doesNotContain("name {");
    assertThatThrownBy(() -> preview(policy, o -> o.withEncrypted(List.of()), STAFF))
        .hasMessageContaining("--encrypt contradicts");
    assertThatThrownBy(() -> preview(policy, o -> o.withScheme("paillier"), STAFF))
        .hasMessageContaining("--scheme contradicts");
    assertThatThrownBy(() -> preview(policy, o -> o.withScale("net_pay", 2), STAFF))
        .hasMessageContaining("--scale contradicts");
    assertThatThrownBy(() -> preview(policy, o -> o.withType("net_pay", "text"), STAFF))
        .hasMessageContaining("--type contradicts");
    assertThatThrownBy(() -> preview(policy, o -> o, "id,netpey\n1,2\n"))
        .hasMessageContaining("has a column net_pay");
  }

  @Test
  void should_join_files_whose_columns_differ_only_in_order() {
    assertThat(
            preview(
                EMPTY,
                options -> options.withKey("a").withLaterWins(true),
                "a,b\n1,2\n",
                "B;A\n0,5;1\n"))
        .contains("b decimal", "Repeated keys: 1");
    assertThatThrownBy(() -> preview(EMPTY, options -> options, "a,b\n1,2\n", "a,c\n1,2\n"))
        .hasMessageContaining("has no column b");
  }

  @Test
  void should_reject_rows_whose_key_cassandra_would_refuse() {
    Parsed parsed =
        Parsed.of("a,b\n,1\n\"\",2\n" + "k".repeat(70_000) + ",3\nk,4\n", o -> o.withKey("a"));
    assertThat(parsed.rows()).containsExactly("k|4");
    assertThat(parsed.rejects()).hasSize(3).allMatch(reason -> reason.contains("column a: a key"));
  }
}
