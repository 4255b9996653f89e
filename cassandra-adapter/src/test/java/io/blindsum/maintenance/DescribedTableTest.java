package io.blindsum.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.internal.cql.QualifiedName;
import org.junit.jupiter.api.Test;

class DescribedTableTest {
  @Test
  void should_tell_properties_from_their_likeness_in_a_comment() {
    DescribedTable table =
        DescribedTable.of(
            """
            CREATE TABLE a.b (
                k int PRIMARY KEY
            ) WITH cdc = false
                AND comment = 'it''s;
                AND cdc = true'
                AND gc_grace_seconds = 5;

            CREATE INDEX i ON a.b (k);""");

    assertThat(table.properties()).containsExactly("cdc = false", "gc_grace_seconds = 5");
    assertThat(table.bare().createCql(QualifiedName.require("a.c")))
        .isEqualTo(
            """
            CREATE TABLE IF NOT EXISTS a.c (
                k int PRIMARY KEY
            ) WITH comment = 'it''s;
                AND cdc = true'""");
  }
}
