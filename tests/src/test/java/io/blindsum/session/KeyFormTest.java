package io.blindsum.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.data.ByteUtils;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.plan.KeyColumn;
import io.blindsum.internal.value.CqlTypes;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What cells are bound to of a key, judged by Cassandra's own comparators. */
class KeyFormTest {
  static Stream<String> types() {
    return Stream.concat(
        KeyStatements.TYPES.stream().filter(type -> !type.contains("place")),
        Stream.of(
            "frozen<list<boolean>>",
            "frozen<map<varint, tuple<decimal, boolean>>>",
            "tuple<frozen<set<decimal>>, tuple<int, varint>>",
            "vector<varint, 2>"));
  }

  @ParameterizedTest
  @MethodSource("types")
  void should_be_equal_just_when_cassandra_takes_two_values_for_one_clustering_key(String cql) {
    DataType type = CqlTypes.parse(cql);
    CassandraJudge.Type judge = CassandraJudge.type(cql);
    KeyColumn column = KeyColumn.of(CqlIdentifier.fromCql("c"), type, false);
    List<ByteBuffer> keys = EqualKeys.of(type, 60, new Random(3));

    for (int i = 0; i < keys.size(); i++) {
      ByteBuffer left = keys.get(i);
      assertThat(judge.compare(left, keys.get(i ^ 1))).as("another spelling").isZero();
      for (ByteBuffer right : keys) {
        assertThat(column.boundForm(left).equals(column.boundForm(right)))
            .as(() -> ByteUtils.toHexString(left) + " and " + ByteUtils.toHexString(right))
            .isEqualTo(judge.compare(left, right) == 0);
      }
    }
  }
}
