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
    assertThat(preview(EMPTY, options -> options.withKey("a"), "a,b\n1,2\n", "B;A\n0,5;1\n"))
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
