package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.plan.SelectClauses;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The order in which the server returns a statement's rows or groups. Immutable.
 *
 * @param types those of a key: the token unless the statement lists its partitions, and then some
 *     or all of the primary key
 */
record KeyOrder(SelectClauses clauses, List<DataType> types)
    implements Comparator<List<@Nullable ByteBuffer>> {

  /** The values of a key that stand for its partition. */
  static List<@Nullable ByteBuffer> partitionOf(
      SelectClauses clauses, List<@Nullable ByteBuffer> key) {
    return key.subList(0, partitionPart(clauses));
  }

  @Override
  public int compare(List<@Nullable ByteBuffer> left, List<@Nullable ByteBuffer> right) {
    for (int i = 0; i < types.size(); i++) {
      ByteBuffer a = left.get(i);
      ByteBuffer b = right.get(i);
      if (a == null || b == null) {
        // A partition that has only static columns.
        return Boolean.compare(a != null, b != null);
      }
      int order = Values.compare(types.get(i), a, b);
      if (order != 0) {
        int clustering = i - partitionPart(clauses);
        return clustering >= 0 && clauses.descends(clustering) ? -order : order;
      }
    }
    return 0;
  }

  private static int partitionPart(SelectClauses clauses) {
    return clauses.partitionKey().size() + (clauses.listsPartitions() ? 0 : 1);
  }
}
