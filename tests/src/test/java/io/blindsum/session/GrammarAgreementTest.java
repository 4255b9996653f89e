package io.blindsum.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.internal.cql.CqlParser;
import io.blindsum.internal.cql.CqlSyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Our grammar, judged by Cassandra's own parser. */
class GrammarAgreementTest {
  private static final List<String> VALID = Corpus.read("valid.cql");
  private static final List<String> INVALID = Corpus.read("invalid.cql");

  @Test
  void should_accept_every_kind_of_statement_that_cassandra_accepts() {
    assertThat(VALID)
        .hasSizeGreaterThan(200)
        .allSatisfy(
            cql -> {
              assertThat(CassandraJudge.syntaxError(cql)).isEmpty();
              assertThat(parses(cql)).isTrue();
            });
  }

  @Test
  void should_reject_what_cassandra_rejects() {
    assertThat(INVALID)
        .hasSizeGreaterThan(100)
        .allSatisfy(
            cql -> {
              assertThat(CassandraJudge.syntaxError(cql)).isPresent();
              assertThat(parses(cql)).isFalse();
            });
  }

  /**
   * The converse is not required. Cassandra's parser also checks options and types, and what it
   * rejects after we passed it on is only an error from the server.
   */
  @Test
  @Timeout(300)
  void should_accept_every_mutant_that_cassandra_accepts() {
    Mutator mutator = new Mutator(new Random(3), VALID);
    List<String> wronglyRejected = new ArrayList<>();
    int accepted = 0;
    for (int i = 0; i < 6000; i++) {
      String mutant = mutator.mutate(VALID.get(i % VALID.size()));
      boolean parses = parses(mutant);
      if (parses) {
        accepted++;
      } else if (CassandraJudge.syntaxError(mutant).isEmpty()) {
        wronglyRejected.add(mutant);
      }
    }
    assertThat(wronglyRejected).isEmpty();
    assertThat(accepted).isBetween(300, 5700);
  }

  private static boolean parses(String cql) {
    try {
      CqlParser.parse(cql);
      return true;
    } catch (CqlSyntaxException e) {
      return false;
    }
  }
}
