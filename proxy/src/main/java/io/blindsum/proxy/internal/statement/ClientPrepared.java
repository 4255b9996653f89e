package io.blindsum.proxy.internal.statement;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.protocol.internal.response.result.ColumnSpec;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import com.datastax.oss.protocol.internal.response.result.RowsMetadata;
import io.blindsum.internal.backend.LastValue;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.engine.PreparedPlan;
import io.blindsum.internal.plan.Schema;
import io.blindsum.proxy.internal.cluster.NodeStatement;
import io.blindsum.proxy.internal.protocol.ClientReply;
import io.blindsum.proxy.internal.protocol.WireTypes;
import io.blindsum.proxy.internal.schema.SchemaQuery;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A statement that a client has prepared, under one snapshot of the schema. Thread-safe. */
final class ClientPrepared {
  final String text;
  final boolean isRead;
  final @Nullable CqlIdentifier keyspace;

  /** Weak, or each change of the schema would leave a whole copy behind. */
  final WeakReference<Schema> schema;

  /** Null if the statement is not for the engine, and is run as its text. */
  final @Nullable PreparedPlan plan;

  /** The same statement on the nodes, if it has nothing to encrypt. */
  final @Nullable NodeStatement forwarded;

  final List<ResultColumn> variables;
  final ClientReply reply;
  final LastValue<List<ResultColumn>, List<ColumnSpec>> specs = new LastValue<>(WireTypes::specsOf);

  /** What takes its place now that the schema has changed. */
  final AtomicReference<@Nullable CompletableFuture<ClientPrepared>> successor =
      new AtomicReference<>();

  private final Prepared answer;

  /** Keeps a client from preparing for ever if PREPARE goes on giving the same columns. */
  private volatile boolean toldToPrepare;

  /**
   * Describes a statement.
   *
   * @param sent what a node has prepared for it, or null for USE
   * @param query what edits its results, if anything does
   */
  ClientPrepared(
      String text,
      @Nullable CqlIdentifier keyspace,
      Schema schema,
      @Nullable PreparedPlan plan,
      @Nullable NodeStatement sent,
      @Nullable SchemaQuery query) {
    this.text = text;
    this.isRead = sent != null && sent.isRead;
    this.keyspace = keyspace;
    this.schema = new WeakReference<>(schema);
    this.plan = plan;
    this.forwarded = plan instanceof PreparedPlan.Forwarded ? sent : null;
    List<ColumnSpec> variableSpecs = List.of();
    List<Integer> key = List.of();
    List<ColumnSpec> columns = List.of();
    if (plan instanceof PreparedPlan.Substituted substituted) {
      this.variables = substituted.variables();
      variableSpecs = WireTypes.specsOf(variables);
      key = substituted.partitionKeyIndices();
      columns = specs.get(substituted.resultColumns());
    } else if (sent != null) {
      Prepared stored = (Prepared) sent.answer.message;
      this.variables = sent.variables();
      variableSpecs = stored.variablesMetadata.columnSpecs;
      key = sent.partitionKeyIndices();
      columns = stored.resultMetadata.columnSpecs;
      columns = query == null || columns.isEmpty() ? columns : query.columns(columns);
    } else {
      this.variables = List.of();
    }
    this.answer =
        new Prepared(
            PreparedCache.idOf(text, keyspace),
            null,
            new RowsMetadata(
                variableSpecs, null, key.stream().mapToInt(index -> index).toArray(), null),
            columns.isEmpty()
                ? new RowsMetadata(0, null, null, null)
                : new RowsMetadata(columns, null, null, null));
    this.reply = sent == null ? ClientReply.of(answer) : ClientReply.of(sent.answer).with(answer);
  }

  byte[] id() {
    return answer.preparedQueryId;
  }

  boolean hasTypesOf(ClientPrepared other) {
    return answer.variablesMetadata.columnSpecs.equals(other.answer.variablesMetadata.columnSpecs)
        && answer.resultMetadata.columnSpecs.equals(other.answer.resultMetadata.columnSpecs);
  }

  ClientPrepared replacing(ClientPrepared old) {
    toldToPrepare = old.toldToPrepare && hasTypesOf(old);
    return this;
  }

  /**
   * For a client that asks for no metadata. It gets them all the same, since in v4 nothing else
   * tells the Java driver that columns have changed. But gocql ignores them, and must prepare
   * again.
   *
   * @throws UnpreparedException the first time that a read has other columns than PREPARE gave
   */
  void requireAnnounced(List<ColumnSpec> columns) {
    if (!toldToPrepare && !answer.resultMetadata.columnSpecs.equals(columns) && isRead) {
      toldToPrepare = true;
      throw new UnpreparedException(id());
    }
  }
}
