package io.blindsum.internal.cql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CqlParserTest {
  @Test
  void should_drop_comments_and_keep_spans_right_after_surrogate_pairs() {
    ParsedCql cql =
        CqlParser.parse("INSERT /* 5000 */ INTO t (a,b) -- x\n VALUES ('😀''',  $$'$$) // y\n");

    assertThat(cql.text()).isEqualTo("INSERT INTO t (a,b) VALUES ('😀''', $$'$$)");
    Command.Insert insert = (Command.Insert) cql.command();
    assertThat(insert.values())
        .map(value -> ((Term.Constant) value).text())
        .containsExactly("😀'", "'");
    assertThat(cql.textOf(insert.values().get(1).span())).isEqualTo("$$'$$");
  }

  @Test
  void should_number_markers_in_the_order_of_the_text() {
    ParsedCql cql = CqlParser.parse("UPDATE t USING TTL :ttl SET m[?] = :\"V\" WHERE k = ?");

    assertThat(cql.markers())
        .map(marker -> marker.index() + cql.textOf(marker.span()))
        .containsExactly("0:ttl", "1?", "2:\"V\"", "3?");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO t (a) VALUES (secret)",
        "INSERT INTO t (a) VALUES (\"secret\")",
        "INSERT INTO t (a) VALUES ('secret",
        "INSERT INTO t (a) VALUES ('secret' 'secret')",
        "INSERT INTO t (a) VALUES (1) /* secret",
        "SELECT a FROM t; INSERT INTO t (a) VALUES ('secret')"
      })
  void should_give_a_place_and_never_the_text(String cql) {
    assertThatThrownBy(() -> CqlParser.parse(cql))
        .isInstanceOf(CqlSyntaxException.class)
        .hasMessageStartingWith("line 1:")
        .hasMessageNotContaining("secret")
        .hasNoCause();
  }

  static Stream<String> pastALimit() {
    int many = 100_000;
    return Stream.of(
        "SELECT " + "(".repeat(many) + "a FROM t",
        "SELECT " + "- ".repeat(many) + "a FROM t",
        "SELECT " + "(int)".repeat(many) + "a FROM t",
        "SELECT " + "a + ".repeat(many) + "a FROM t",
        "SELECT a" + ".b".repeat(many) + " FROM t",
        "SELECT ttl(a" + ".b".repeat(many) + ") FROM t",
        "CREATE TABLE t (a " + "list<".repeat(many),
        "SELECT " + "a,".repeat(CqlParser.MAX_TOKENS) + "a FROM t",
        " ".repeat(CqlParser.MAX_LENGTH + 1));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("pastALimit")
  void should_refuse_text_past_a_limit(String cql) {
    assertThatThrownBy(() -> CqlParser.parse(cql))
        .isInstanceOf(CqlSyntaxException.class)
        .hasMessageMatching(".*(nests too deeply|more than|longer than).*");
  }

  @Test
  void should_accept_the_deepest_nesting_that_it_promises() {
    int depth = CqlParser.MAX_NESTING;
    String cql = "UPDATE t SET a = " + "[".repeat(depth) + "]".repeat(depth) + " WHERE k = 1";

    Command.Update update = (Command.Update) CqlParser.parse(cql).command();

    assertThat(update.assignments().get(0).value().find(Term.ListLiteral.class)).hasSize(depth);
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "Mixed", "select", "true", "p1d", "nan", "a\"b", "1a", "é"})
  void should_spell_a_name_so_that_it_reads_back(String name) {
    CqlIdentifier identifier = CqlIdentifier.fromInternal(name);

    Command.Select select =
        (Command.Select) CqlParser.parse("SELECT * FROM " + CqlNames.cql(identifier)).command();

    assertThat(select.table().name()).isEqualTo(identifier);
  }
}
