package io.blindsum.internal.engine;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.PreparedQuery;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.codec.ColumnCiphers;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.plan.ClientCondition;
import io.blindsum.internal.plan.Plan;
import io.blindsum.internal.plan.Rewrite;
import io.blindsum.internal.plan.Template;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement that must be rewritten, with its plan and its values.
 *
 * @param position its place among the request's statements
 * @param sent what to bind the values to, or null if the text is to be sent with them
 */
record PlannedStatement(
    int position,
    Invocation invocation,
    CompiledPlan compiled,
    @Nullable PreparedQuery sent,
    Arguments arguments) {
  /** A batch of this many statements takes about a millisecond under the fastest scheme. */
  private static final int SLOW_BATCH = 256;

  static PlannedStatement of(int position, Invocation invocation, CompiledPlan compiled) {
    if (invocation.prepared() instanceof PreparedPlan.Substituted prepared) {
      Arguments arguments = new Arguments(invocation.values());
      return new PlannedStatement(position, invocation, compiled, prepared.sent(), arguments);
    }
    Arguments arguments = Arguments.forMarkers(compiled.rewrite().markers(), invocation);
    return new PlannedStatement(position, invocation, compiled, null, arguments);
  }

  /** Whether encrypting these statements may take milliseconds. */
  static boolean areSlow(List<PlannedStatement> statements) {
    for (int i = 0; i < statements.size(); i++) {
      CompiledPlan compiled = statements.get(i).compiled;
      if (compiled.values.sealsSlowly()
          || compiled.hasCandidates
          || compiled.plan instanceof Plan.Mirrored) {
        return true;
      }
    }
    return statements.size() > SLOW_BATCH;
  }

  /** Whether any of these statements reads or writes rows that have cells. */
  static boolean useProtectedRows(List<PlannedStatement> statements) {
    for (int i = 0; i < statements.size(); i++) {
      Plan plan = statements.get(i).plan();
      if (plan.touchesProtectedTable() && !(plan instanceof Plan.Definition)) {
        return true;
      }
    }
    return false;
  }

  /** This statement, with its named values put in the order of the prepared text's variables. */
  PlannedStatement named(PreparedPlan.Substituted prepared, PlanCache plans) {
    List<CqlIdentifier> names = prepared.variables().stream().map(ResultColumn::name).toList();
    Arguments named = Arguments.named(names, invocation.namedValues());
    return new PlannedStatement(0, invocation, prepared.planIn(plans), prepared.sent(), named);
  }

  /** This statement, with its values bound to another prepared text, or sent with its text. */
  PlannedStatement boundTo(@Nullable PreparedQuery other) {
    return new PlannedStatement(position, invocation, compiled, other, arguments);
  }

  Plan plan() {
    return compiled.plan;
  }

  Rewrite rewrite() {
    return compiled.rewrite();
  }

  List<ClientCondition> conditions() {
    return plan().conditions();
  }

  /** Encrypts the values and makes the query, given the cells that its conditions expect. */
  Query seal(long timestamp, List<@Nullable ByteBuffer> expected, ColumnCiphers ciphers) {
    return query(rewrite().template().text(), sealValues(expected), timestamp, ciphers);
  }

  /** The same for a write that may name any number of rows: their queries, by partition. */
  List<List<Query>> sealRows(
      long timestamp, List<@Nullable ByteBuffer> expected, ColumnCiphers ciphers) {
    if (!compiled.hasCandidates) {
      return List.of(List.of(seal(timestamp, expected, ciphers)));
    }
    RowWrites writes = new RowWrites(rewrite().template(), arguments);
    String text = writes.text();
    return writes.seal(compiled.values, expected).stream()
        .map(rows -> rows.stream().map(row -> query(text, row, timestamp, ciphers)).toList())
        .toList();
  }

  private Query query(String text, ByteRow values, long timestamp, ColumnCiphers ciphers) {
    Attributes attributes = attributes(values, ciphers);
    attributes.timestamp = timestamp;
    return sent != null
        ? new Query.BoundQuery(sent, values, attributes)
        : new Query.TextQuery(text, values, attributes);
  }

  ByteRow sealValues(List<@Nullable ByteBuffer> expected) {
    return compiled.values.seal(arguments.evaluate(rewrite().template(), expected));
  }

  /** Encrypts the values of another statement that is made of pieces of this one. */
  ByteRow seal(Template other, ColumnCiphers ciphers) {
    return ciphers.codec(other).seal(arguments.evaluate(other, List.of()));
  }

  /** The statement's attributes, routed to the partition that holds these sealed values. */
  Attributes attributes(ByteRow sealed, ColumnCiphers ciphers) {
    Attributes attributes = invocation.attributes();
    if (compiled.hasEncryptedPartitionKey) {
      List<Integer> indices = sent == null ? List.of() : sent.partitionKeyIndices();
      attributes.routeToPartition(
          indices.isEmpty()
              ? RoutingKeys.seal(attributes.routingKey, rewrite().tables().get(0), ciphers)
              : indices.stream().map(sealed::get).toList());
    }
    return attributes;
  }
}
