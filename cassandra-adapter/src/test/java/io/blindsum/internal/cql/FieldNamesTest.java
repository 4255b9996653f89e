package io.blindsum.internal.cql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FieldNamesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          UPDATE t SET l = l + [{a: 1}] WHERE k = 1 | l
          UPDATE t SET l = [{a: {b: 1}}] + l WHERE k = 1 | l
          UPDATE t SET m = m - {{a: 1}} WHERE k = 1 | m
          UPDATE t SET m = m + {{a: 1}: ({b: 2}, 3)} WHERE k = 1 | m
          """)
  void should_take_no_field_for_a_column(String cql, String columns) {
    Term term = ((Command.Update) CqlParser.parse(cql).command()).assignments().get(0).value();

    assertThat(term.find(Term.Column.class))
        .extracting(column -> column.name().asInternal())
        .containsExactly(columns.split(" ", -1));
  }
}
