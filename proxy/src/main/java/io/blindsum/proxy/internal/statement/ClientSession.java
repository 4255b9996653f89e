package io.blindsum.proxy.internal.statement;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.request.Batch;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import com.datastax.oss.protocol.internal.response.result.Rows;
import com.datastax.oss.protocol.internal.response.result.SetKeyspace;
import io.blindsum.internal.backend.Attributes;
import io.blindsum.internal.backend.StepFuture;
import io.blindsum.internal.codec.InvalidResultException;
import io.blindsum.internal.cql.CqlWords;
import io.blindsum.internal.engine.Invocation;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.proxy.internal.protocol.ClientReply;
import io.blindsum.proxy.internal.schema.SchemaQuery;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The statements of one connection that has logged in. Thread-safe. */
public final class ClientSession {
  public final Login login;
  final Logins logins;
  private final InetSocketAddress address;
  private final Preparer preparer;
  private volatile @Nullable CqlIdentifier keyspace;

  /** The outcome of a request. {@link ErrorReplies} makes the reply to a failure. */
  public static final class PendingReply extends StepFuture<ClientReply> {
    private volatile boolean isRead;

    /** A read has changed nothing, so its failure is no server error that leaves that in doubt. */
    @Override
    public boolean completeExceptionally(Throwable failure) {
      return super.completeExceptionally(
          isRead && failure instanceof InvalidResultException
              ? new Refusal(String.valueOf(failure.getMessage()))
              : failure);
    }

    /** Stops a read whose client has gone. A write goes on, since it may have several steps. */
    public void abandon() {
      if (isRead) {
        cancel(false);
      }
    }
  }

  /** Takes the address at which the client reaches the proxy. */
  public ClientSession(Logins logins, Login login, InetSocketAddress address) {
    this.logins = logins;
    this.login = login;
    this.address = address;
    this.preparer = new Preparer(login, logins.prepared, address);
  }

  /** How many characters of statements a request has, which is what makes it slow to start. */
  public static long textLength(Message request) {
    if (request instanceof Batch batch) {
      return batch.queriesOrIds.stream()
          .mapToLong(each -> each instanceof String text ? text.length() : 0)
          .sum();
    }
    return request instanceof Query query
        ? query.query.length()
        : request instanceof Prepare prepare ? prepare.cqlQuery.length() : 0;
  }

  /** Starts a QUERY, PREPARE, EXECUTE or BATCH. */
  public void start(Frame request, PendingReply reply) {
    try {
      if (request.message instanceof Execute execute) {
        RequestOptions options = RequestOptions.of(login, keyspace, request, execute.options);
        reply.after(
            preparer.find(execute.queryId),
            statement -> execute(statement, execute.options, options, reply));
      } else if (request.message instanceof Query query) {
        RequestOptions options = RequestOptions.of(login, keyspace, request, query.options);
        run(
            new ClientInvocation(
                query.query,
                null,
                query.options.positionalValues,
                query.options.namedValues,
                options),
            keyspace,
            reply);
      } else if (request.message instanceof Prepare prepare) {
        Attributes attributes =
            RequestOptions.of(login, keyspace, request, QueryOptions.DEFAULT).attributes();
        reply.after(
            preparer.prepare(prepare.cqlQuery, attributes),
            statement -> reply.complete(statement.reply));
      } else {
        Batch batch = (Batch) request.message;
        run(batch, RequestOptions.of(login, keyspace, request, batch), reply);
      }
    } catch (RuntimeException | VirtualMachineError e) {
      reply.completeExceptionally(e);
    }
  }

  private void execute(
      ClientPrepared statement, QueryOptions given, RequestOptions options, PendingReply reply) {
    ClientInvocation bound =
        ClientInvocation.bound(statement, given.positionalValues, given.namedValues, options);
    if (statement.plan == null) {
      run(
          new ClientInvocation(statement.text, null, bound.values(), Map.of(), options),
          statement.keyspace,
          reply);
    } else {
      reply.isRead = statement.isRead;
      new ResultCollector(this, reply, ClientRequest.of(bound), given.skipMetadata).start();
    }
  }

  /** Runs a text, whose unqualified system tables are in this keyspace. */
  private void run(ClientInvocation text, @Nullable CqlIdentifier keyspace, PendingReply reply) {
    String firstWord = CqlWords.first(text.text());
    if (firstWord.equals(UseStatement.FIRST_WORD)) {
      use(UseStatement.parse(text.text()), reply);
      return;
    }
    reply.isRead = firstWord.equals("select");
    SchemaQuery query =
        SchemaQuery.of(text.text(), firstWord, keyspace, login.shown, address).orElse(null);
    if (query == null) {
      new ResultCollector(this, reply, ClientRequest.of(text), false).start();
      return;
    }
    ByteRow values = ByteRow.copyOf(text.values());
    query.toStored(values.asList());
    Attributes attributes = text.attributes();
    attributes.keyspace = keyspace;
    reply.after(
        login.role.send(
            new io.blindsum.internal.backend.Query.TextQuery(query.text(), values, attributes),
            text.namedValues()),
        answer ->
            reply.complete(
                ClientReply.of(answer)
                    .with(
                        answer.message instanceof Rows rows ? query.show(rows) : answer.message)));
  }

  private void use(UseStatement use, PendingReply reply) {
    reply.after(
        use.check(login),
        answer -> {
          if (answer.message() instanceof SetKeyspace) {
            keyspace = use.keyspace();
          }
          reply.complete(answer);
        });
  }

  private void run(Batch batch, RequestOptions options, PendingReply reply) {
    List<CompletableFuture<ClientInvocation>> all = new ArrayList<>();
    for (Object textOrId : batch.queriesOrIds) {
      List<@Nullable ByteBuffer> values = batch.values.get(all.size());
      all.add(
          textOrId instanceof String text
              ? completedFuture(new ClientInvocation(text, null, values, Map.of(), options))
              : preparer
                  .find((byte[]) textOrId)
                  .thenApply(
                      statement -> ClientInvocation.bound(statement, values, Map.of(), options)));
    }
    reply.after(
        CompletableFuture.allOf(all.toArray(CompletableFuture<?>[]::new)),
        found -> {
          List<Invocation> statements = new ArrayList<>();
          for (CompletableFuture<ClientInvocation> each : all) {
            ClientInvocation statement = each.join();
            if (statement.statement() != null && statement.prepared() == null) {
              throw new Refusal("A batch takes only INSERT, UPDATE and DELETE");
            }
            statements.add(statement);
          }
          new ResultCollector(
                  this,
                  reply,
                  new ClientRequest(statements, OptionalInt.of(batch.type), options),
                  false)
              .start();
        });
  }
}
