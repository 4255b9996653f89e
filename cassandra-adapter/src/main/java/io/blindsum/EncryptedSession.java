package io.blindsum;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.core.keys.Keyring;
import io.blindsum.policy.Policy;
import java.nio.file.Path;

/**
 * A {@link CqlSession} that encrypts the policy's columns on their way to the server, and decrypts
 * them on their way back. The application keeps its queries and sees its own types.
 *
 * <p>It fails closed. A statement that might send the value of an encrypted column, or give a wrong
 * answer about one, fails before anything is sent, with a {@link RefusedStatementException} or, if
 * it cannot be parsed, the driver's {@code SyntaxError}.
 *
 * <p>Thread-safe. Closing it closes the session inside it, and ends its own threads.
 */
public interface EncryptedSession extends CqlSession {

  /**
   * Wraps a session under the policy in a config file, with the keyring that the file names.
   *
   * @throws io.blindsum.core.BlindsumException if the policy is invalid, or the keyring does not
   *     open or does not fit it; {@code session} is then left open
   */
  static EncryptedSession wrap(CqlSession session, Path config) {
    Policy policy = Policy.load(config);
    return DefaultEncryptedSession.wrap(session, policy, policy.openKeyring(), policy::openKeyring);
  }

  /**
   * Wraps a session with a keyring that is already open. Such a session cannot learn of key
   * versions that are added later.
   */
  static EncryptedSession wrap(CqlSession session, Policy policy, Keyring keyring) {
    return DefaultEncryptedSession.wrap(session, policy, keyring, () -> keyring);
  }

  /** Starts a builder that has all the options of the driver's own. */
  static EncryptedSessionBuilder builder() {
    return new EncryptedSessionBuilder();
  }

  /**
   * Says what would be sent for a statement and what the client would do, without running it.
   *
   * @throws RefusedStatementException if running it would be refused
   */
  String explain(String cql);

  /**
   * Runs a {@link PolicyCheck} of all tables, and changes nothing. Statements are checked in any
   * case; this finds every mismatch at once, say at start-up. It blocks.
   */
  CheckReport check();
}
