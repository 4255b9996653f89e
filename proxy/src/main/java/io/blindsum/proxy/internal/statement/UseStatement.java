package io.blindsum.proxy.internal.statement;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.response.Error;
import com.datastax.oss.protocol.internal.response.result.SetKeyspace;
import io.blindsum.internal.backend.Query;
import io.blindsum.internal.cql.CqlParser;
import io.blindsum.internal.cql.CqlWords;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.proxy.internal.protocol.ClientReply;
import java.util.concurrent.CompletableFuture;

/** A USE. No node gets it, since clients share the connections to the nodes. */
record UseStatement(CqlIdentifier keyspace) {
  static final String FIRST_WORD = "use";

  /**
   * Takes a text that starts with {@link #FIRST_WORD}, and throws the parser's error if it is no
   * USE.
   */
  static UseStatement parse(String text) {
    CqlWords words = CqlWords.of(CqlParser.parse(text).text()).orElseThrow();
    if (!words.isName(1)) {
      throw new Refusal("USE takes the name of a keyspace");
    }
    return new UseStatement(words.name(1));
  }

  /** A {@link SetKeyspace} if a node knows the keyspace, and else an error. */
  CompletableFuture<ClientReply> check(Login login) {
    return login
        .role
        .send(
            new Query.TextQuery(
                "DESCRIBE ONLY KEYSPACE " + keyspace.asCql(false),
                new ByteRow(),
                login.role.newAttributes()))
        .thenApply(
            answer -> {
              if (!(answer.message instanceof Error error)) {
                login.role.found(keyspace);
                return ClientReply.of(new SetKeyspace(keyspace.asInternal()));
              }
              return error.code == ProtocolConstants.ErrorCode.INVALID
                  ? ClientReply.error(
                      error.code, "Keyspace '" + keyspace.asInternal() + "' does not exist")
                  : ClientReply.of(answer);
            });
  }
}
