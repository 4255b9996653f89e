package io.blindsum.proxy.internal.statement;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.blindsum.core.internal.Primitives;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The statements that clients have prepared, each for one login alone. Bounded and thread-safe. */
final class PreparedCache {
  private static final int ID_BYTES = 16;
  private static final int LEAST_BYTES = 4096;

  private record PreparedKey(Login login, ByteBuffer id) {}

  private final Cache<PreparedKey, ClientPrepared> statements;

  PreparedCache(MemoryLimits limits) {
    this.statements =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(limits.store())
            .<PreparedKey, ClientPrepared>weigher(
                (key, statement) ->
                    LEAST_BYTES + MemoryLimits.PLAN_BYTES_PER_CHARACTER * statement.text.length())
            .build();
  }

  /** The same in every proxy, so that a client can prepare again wherever it is told to. */
  static byte[] idOf(String text, @Nullable CqlIdentifier keyspace) {
    String named = (keyspace == null ? "" : keyspace.asInternal()) + "\0" + text;
    return Arrays.copyOf(Primitives.sha256().digest(named.getBytes(UTF_8)), ID_BYTES);
  }

  @Nullable ClientPrepared get(Login login, byte[] id) {
    return statements.getIfPresent(new PreparedKey(login, ByteBuffer.wrap(id)));
  }

  void put(Login login, ClientPrepared statement) {
    statements
        .asMap()
        .merge(
            new PreparedKey(login, ByteBuffer.wrap(statement.id())),
            statement,
            (old, fresh) -> fresh.replacing(old));
  }

  void remove(Login login, ClientPrepared statement) {
    statements.asMap().remove(new PreparedKey(login, ByteBuffer.wrap(statement.id())), statement);
  }

  void forget(Login login) {
    statements.asMap().keySet().removeIf(key -> key.login().equals(login));
  }
}
