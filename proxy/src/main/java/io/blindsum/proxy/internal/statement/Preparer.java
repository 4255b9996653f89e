package io.blindsum.proxy.internal.statement;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.StepFuture;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.CqlParser;
import io.blindsum.internal.cql.CqlSyntaxException;
import io.blindsum.internal.cql.CqlWords;
import io.blindsum.internal.engine.PreparedPlan;
import io.blindsum.internal.plan.Schema;
import io.blindsum.proxy.internal.cluster.NodeStatement;
import io.blindsum.proxy.internal.schema.SchemaQuery;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Prepares one connection's statements, and keeps them current. Thread-safe. */
record Preparer(Login login, PreparedCache cache, InetSocketAddress address) {
  /** Takes the attributes of the PREPARE, with the connection's keyspace. */
  CompletableFuture<ClientPrepared> prepare(String text, Attributes attributes) {
    if (namesItsKeyspaces(text)) {
      // As in Cassandra, such a text keeps its id when the connection goes to another keyspace.
      attributes.keyspace = null;
    }
    return describe(text, attributes)
        .thenApply(
            statement -> {
              cache.put(login, statement);
              return statement;
            })
        .toCompletableFuture();
  }

  private static boolean namesItsKeyspaces(String text) {
    try {
      Command command = CqlParser.parse(text).command();
      return command instanceof Command.Batch batch
          ? batch.statements().stream().allMatch(each -> each.table().keyspace() != null)
          : (command instanceof Command.Select || command instanceof Command.Modification)
              && ((Command.OnTable) command).table().keyspace() != null;
    } catch (CqlSyntaxException leftToTheEngine) {
      return false;
    }
  }

  private CompletionStage<ClientPrepared> describe(String text, Attributes attributes) {
    CqlIdentifier keyspace = attributes.keyspace;
    Schema schema = login.backend.schema();
    String firstWord = CqlWords.first(text);
    if (firstWord.equals(UseStatement.FIRST_WORD)) {
      UseStatement.parse(text);
      return completedFuture(new ClientPrepared(text, keyspace, schema, null, null, null));
    }
    SchemaQuery query =
        SchemaQuery.of(text, firstWord, keyspace, login.shown, address).orElse(null);
    if (query != null) {
      return login
          .role
          .prepare(query.text(), attributes)
          .thenApply(sent -> new ClientPrepared(text, keyspace, schema, null, sent, query));
    }
    return login
        .engine
        .prepare(text, keyspace, attributes)
        .thenCompose(
            plan -> {
              CompletableFuture<NodeStatement> prepared =
                  plan instanceof PreparedPlan.Substituted substituted
                      ? completedFuture((NodeStatement) substituted.sent())
                      : login.role.prepare(text, attributes);
              return prepared.thenApply(
                  sent -> new ClientPrepared(text, keyspace, schema, plan, sent, null));
            });
  }

  /**
   * The statement of an id, prepared again if the schema has changed since. It fails with {@link
   * UnpreparedException} if this login has none, or if its types have changed.
   */
  CompletableFuture<ClientPrepared> find(byte[] id) {
    ClientPrepared known = cache.get(login, id);
    if (known == null) {
      return failedFuture(new UnpreparedException(id));
    } else if (known.schema.refersTo(login.backend.schema())) {
      return completedFuture(known);
    }
    StepFuture<ClientPrepared> renewed = new StepFuture<>();
    if (known.successor.compareAndSet(null, renewed)) {
      Attributes attributes = login.role.newAttributes();
      attributes.keyspace = known.keyspace;
      renewed.after(
          completedFuture(known.text).thenCompose(text -> prepare(text, attributes)),
          renewed::complete,
          failure -> {
            cache.remove(login, known);
            renewed.completeExceptionally(failure);
          });
    }
    return requireNonNull(known.successor.get())
        .thenCompose(
            fresh ->
                fresh.hasTypesOf(known)
                    ? completedFuture(fresh)
                    : failedFuture(new UnpreparedException(id)));
  }
}
