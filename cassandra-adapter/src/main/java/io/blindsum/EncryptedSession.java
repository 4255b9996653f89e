package io.blindsum;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringSource;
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
   * Wraps a session under the policy in a config file, with the keyring that the file names. The
   * session follows changes of the keyring's file.
   *
   * <p>If it fails, it closes {@code session}, whose threads would keep the JVM alive, unless that
   * is encrypted already. It waits for that to end, unless it was called on one of the driver's
   * threads.
   *
   * @throws io.blindsum.core.BlindsumException if the policy is invalid, the keyring does not open
   *     or does not fit it, or the driver or BouncyCastle is not of a supported version
   */
  static EncryptedSession wrap(CqlSession session, Path config) {
    return SessionStartup.wrapOrClose(
        session,
        () -> {
          Policy policy = Policy.load(config);
          return DefaultEncryptedSession.wrap(session, policy, policy.keyringSource());
        });
  }

  /**
   * Wraps a session with a keyring that is already open. Such a session cannot learn of key
   * versions that are added later. A failure closes {@code session}, as in {@link #wrap(CqlSession,
   * Path)}.
   */
  static EncryptedSession wrap(CqlSession session, Policy policy, Keyring keyring) {
    return wrap(session, policy, KeyringSource.fixed(keyring));
  }

  /**
   * Wraps a session that follows the changes of a keyring, such as {@link Policy#keyringSource()}.
   * A failure closes {@code session}, as in {@link #wrap(CqlSession, Path)}.
   */
  static EncryptedSession wrap(CqlSession session, Policy policy, KeyringSource keyring) {
    return SessionStartup.wrapOrClose(
        session, () -> DefaultEncryptedSession.wrap(session, policy, keyring));
  }

  /**
   * Starts a builder that has all the options of the driver's own.
   *
   * @throws io.blindsum.core.BlindsumException if the driver or BouncyCastle is not of a supported
   *     version
   */
  static EncryptedSessionBuilder builder() {
    SessionStartup.requireLibraries();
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
