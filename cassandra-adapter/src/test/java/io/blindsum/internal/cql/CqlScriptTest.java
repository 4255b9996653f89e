package io.blindsum.internal.cql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CqlScriptTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 'a;b'",
        "SELECT 'it''s; -- no comment', ''",
        "SELECT 'ends in a backslash\\'",
        "SELECT \"a;\"\"b'\"",
        "CREATE FUNCTION f() AS $$ return ';'; // it's Java $$",
        "SELECT /* it's; */ a",
        "SELECT a -- it's;\n, b // \";\r, c",
        "SELECT begin, batch FROM t",
        "BEGIN TRANSACTION SELECT a FROM t; UPDATE t SET a = 1; Commit Transaction",
        "begin unlogged batch INSERT 'apply batch;'; UPDATE t SET apply = 1; apply /**/ Batch"
      })
  void should_keep_a_statement_whole(String statement) {
    assertThat(new CqlScript(statement + ";" + statement).statements())
        .containsExactly(statement, statement);
  }

  @Test
  void should_drop_empty_statements_and_the_comments_around_others() {
    assertThat(new CqlScript(";; -- first\n USE a /* b */ ; ; USE b -- last").statements())
        .containsExactly("USE a", "USE b");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"'secret;", "\"secret;", "$$secret;", "/*/ secret;", "BEGIN BATCH secret;"})
  void should_refuse_a_whole_script_with_an_open_end_without_quoting_it(String end) {
    CqlScript script = new CqlScript("USE a; " + end);

    assertThat(script.isComplete()).isFalse();
    assertThatThrownBy(script::statements)
        .hasMessageContaining("None of it was run")
        .hasMessageNotContaining("secret");
  }

  @Test
  void should_be_complete_only_after_the_last_semicolon() {
    assertThat(new CqlScript("USE a; USE b").isComplete()).isFalse();
    assertThat(new CqlScript("USE a; USE b; -- done").isComplete()).isTrue();
    assertThat(new CqlScript("").isComplete()).isTrue();
  }
}
