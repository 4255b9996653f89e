package io.blindsum.proxy.internal.cluster;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.auth.AuthProvider;
import com.datastax.oss.driver.api.core.auth.AuthenticationException;
import com.datastax.oss.driver.api.core.auth.SyncAuthenticator;
import com.datastax.oss.driver.api.core.metadata.EndPoint;
import io.blindsum.core.BlindsumException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Logs in with what a client sent, which the proxy does not read. Thread-safe. */
final class LoginRelay implements AuthProvider {
  private final byte[] token;
  private final Predicate<@Nullable String> expected;

  /**
   * Takes the client's SASL response.
   *
   * @param expected whether to go on with a node that names this authenticator, or with null none
   */
  LoginRelay(byte[] token, Predicate<@Nullable String> expected) {
    this.token = token;
    this.expected = expected;
  }

  /**
   * The failure of a login, if one is among the causes. It quotes no node, since a name may be a
   * password.
   */
  static Optional<RuntimeException> refusalIn(@Nullable Throwable failure) {
    if (failure instanceof AllNodesFailedException all) {
      return all.getAllErrors().values().stream()
          .flatMap(List::stream)
          .flatMap(each -> refusalIn(each).stream())
          .findFirst();
    } else if (failure instanceof OtherAuthenticatorException) {
      return Optional.of(new BlindsumException(String.valueOf(failure.getMessage())));
    } else if (failure instanceof AuthenticationException) {
      return Optional.of(new LoginRejectedException());
    }
    return failure == null ? Optional.empty() : refusalIn(failure.getCause());
  }

  @Override
  public com.datastax.oss.driver.api.core.auth.Authenticator newAuthenticator(
      EndPoint node, String authenticator) {
    require(node, authenticator);
    return new SyncAuthenticator() {
      @Override
      public ByteBuffer initialResponseSync() {
        return ByteBuffer.wrap(token.clone()); // The driver erases what it has sent.
      }

      @Override
      public ByteBuffer evaluateChallengeSync(@Nullable ByteBuffer challenge) {
        throw new OtherAuthenticatorException(
            node, "The proxy relays only logins of one step, such as a password");
      }

      @Override
      public void onAuthenticationSuccessSync(@Nullable ByteBuffer answer) {}
    };
  }

  /** A node that stopped asking would let any password in. */
  @Override
  public void onMissingChallenge(EndPoint node) {
    require(node, null);
  }

  private void require(EndPoint node, @Nullable String authenticator) {
    if (!expected.test(authenticator)) {
      throw new OtherAuthenticatorException(
          node,
          "The node's authenticator is not the one that the cluster had when the proxy started");
    }
  }

  @Override
  public void close() {}

  private static final class OtherAuthenticatorException extends AuthenticationException {
    private static final long serialVersionUID = 1L;

    OtherAuthenticatorException(EndPoint node, String message) {
      super(node, message);
    }
  }
}
