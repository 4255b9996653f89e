package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A part of a statement's rows. The splits of a scan share no row and miss none. */
public sealed interface Split {
  /** All that the statement's own WHERE clause selects. */
  record Whole() implements Split {}

  /** The Murmur3 tokens above {@code after}, up to and including {@code through}. */
  record TokenRange(long after, long through) implements Split {
    /** Adds the relations that select these tokens of a table with this partition key. */
    public SplitStatement restrict(SplitStatement query, List<CqlIdentifier> partitionKey) {
      String token = "token(" + CqlNames.list(partitionKey, "%s", ", ") + ")";
      query.and().add(token + " > ").value(ByteRow.bytesOf(after));
      return query.and().add(token + " <= ").value(ByteRow.bytesOf(through));
    }

    /** About how many tokens there are. */
    public double width() {
      long exact = through - after;
      return exact >= 0 ? (double) exact : (double) exact + 0x1p64;
    }

    /** Cuts after a token that lies inside. */
    public List<Split> cutAt(long token) {
      return List.of(new TokenRange(after, token), new TokenRange(token, through));
    }

    /** The two halves, or nothing if there is one token. */
    public List<Split> halves() {
      long middle = after + ((through - after) >>> 1);
      return middle == after ? List.of() : cutAt(middle);
    }
  }

  /**
   * The rows of one partition whose clustering key starts with {@code prefix}, and whose next
   * column lies above {@code after} and up to {@code through}. A null leaves the statement's own
   * bound in force.
   */
  record Slice(
      List<ByteBuffer> partition,
      List<ByteBuffer> prefix,
      @Nullable ByteBuffer after,
      @Nullable ByteBuffer through)
      implements Split {
    boolean restrictsClustering() {
      return !prefix.isEmpty() || after != null || through != null;
    }
  }
}
