package io.blindsum;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringSource;
import io.blindsum.internal.check.KeyringCheck;
import io.blindsum.policy.Policy;
import java.nio.file.Path;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Builds an {@link EncryptedSession}. Call this class's methods before the driver's, which return
 * the driver's type. Not thread-safe.
 */
public final class EncryptedSessionBuilder extends CqlSessionBuilder {
  private @Nullable Policy policy;
  private @Nullable Keyring keyring;
  private @Nullable KeyWrapper keyWrapper;
  private volatile @Nullable Function<CqlSession, EncryptedSession> wrapper;

  EncryptedSessionBuilder() {}

  public EncryptedSessionBuilder withPolicy(Policy policy) {
    this.policy = policy;
    return this;
  }

  /** Reads the policy from the {@code blindsum} section of a config file. */
  public EncryptedSessionBuilder withPolicy(Path config) {
    return withPolicy(Policy.load(config));
  }

  /**
   * Uses a keyring that is already open, in place of the file that the policy names. The session
   * then cannot learn of key versions that are added later.
   */
  public EncryptedSessionBuilder withKeyring(Keyring keyring) {
    this.keyring = keyring;
    return this;
  }

  /** Opens the policy's keyring file with a wrapper, in place of the policy's own. */
  public EncryptedSessionBuilder withKeyWrapper(KeyWrapper keyWrapper) {
    this.keyWrapper = keyWrapper;
    return this;
  }

  @Override
  public EncryptedSession build() {
    return (EncryptedSession) super.build();
  }

  /**
   * Opens the keyring on the calling thread, and then connects. A failure after that closes the
   * connections again.
   *
   * @throws BlindsumException if there is no policy, or the keyring does not open
   */
  @Override
  public CompletionStage<CqlSession> buildAsync() {
    Policy chosen = policy;
    if (chosen == null) {
      throw new BlindsumException("An encrypted session needs a policy: call withPolicy");
    }
    KeyringSource source = keyringSource(chosen);
    KeyringCheck.require(chosen, source.get());
    wrapper = session -> DefaultEncryptedSession.wrap(session, chosen, source);
    return super.buildAsync();
  }

  private KeyringSource keyringSource(Policy chosen) {
    Keyring given = keyring;
    KeyWrapper opener = keyWrapper;
    if (given != null && opener != null) {
      throw new BlindsumException("withKeyring and withKeyWrapper exclude each other");
    } else if (given != null) {
      return KeyringSource.fixed(given);
    }
    return opener != null ? chosen.keyringSource(opener) : chosen.keyringSource();
  }

  @Override
  protected CqlSession wrap(CqlSession session) {
    return SessionStartup.wrapOrClose(session, () -> requireNonNull(wrapper).apply(session));
  }
}
