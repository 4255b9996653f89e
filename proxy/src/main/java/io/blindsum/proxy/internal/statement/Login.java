package io.blindsum.proxy.internal.statement;

import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.engine.Engine;
import io.blindsum.policy.Policy;
import io.blindsum.proxy.internal.cluster.RoleBackend;
import io.blindsum.proxy.internal.cluster.RoleSession;
import io.blindsum.proxy.internal.schema.ShownSchema;
import java.nio.ByteBuffer;
import java.util.function.Function;

/** One role's connections and engine. Nothing in it serves another role. Thread-safe. */
public final class Login {
  public final RoleSession role;
  public final ShownSchema shown;
  final Backend backend;
  final Engine engine;

  /** The digest of what the client logged in with. */
  final ByteBuffer key;

  /** Guarded by {@link Logins}. */
  int clients;

  long idleSince;

  Login(ByteBuffer key, RoleSession role, Policy policy, Function<Backend, Engine> engines) {
    this.key = key;
    this.role = role;
    this.backend = new RoleBackend(role);
    this.engine = engines.apply(backend);
    this.shown = new ShownSchema(policy, backend::schema);
  }
}
