package io.blindsum.cli.internal;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.policy.Policy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;

/** Takes the passphrase from where the policy finds it, or else from the terminal. */
public final class Passphrases {
  private static final char NO_ECHO = 0;

  private Passphrases() {}

  /** The policy's wrapper, for a keyring that exists. Asks only if the wrapper needs a secret. */
  public static KeyWrapper existing(Policy policy, Path keyring, boolean ownsProcess) {
    return wrapper(policy, () -> ask("Passphrase for " + keyring + ": ", ownsProcess), ownsProcess);
  }

  /**
   * The passphrase that needs no prompt, if there is one. A key service needs none, so its file may
   * be gone.
   */
  public static Optional<char[]> given(Policy policy) {
    try {
      return policy.passphrase(System.getenv());
    } catch (BlindsumException onlyIfNeeded) {
      return Optional.empty();
    }
  }

  /** The policy's wrapper, for a new keyring. */
  public static KeyWrapper chosen(Policy policy, boolean ownsProcess) {
    return wrapper(policy, () -> askTwice(ownsProcess), ownsProcess);
  }

  /** Gives a key store's password or PIN, which is found where a passphrase would be. */
  public static Supplier<char[]> storePassword(Policy policy, boolean ownsProcess) {
    return givenOr(policy, () -> ask("Password or PIN of the key store: ", ownsProcess));
  }

  /**
   * Takes a new passphrase, or the password of a new key store, from the terminal, whatever the
   * environment and the policy say.
   */
  public static char[] typed(boolean forStore, boolean ownsProcess) {
    if (!canAsk(ownsProcess)) {
      throw new BlindsumException(
          "There is no terminal at which to type the new %s."
              .formatted(forStore ? "key store's password or PIN" : "passphrase"));
    }
    return forStore
        ? ask("Password or PIN of the new key store: ", ownsProcess)
        : askTwice(ownsProcess);
  }

  private static KeyWrapper wrapper(Policy policy, Supplier<char[]> prompt, boolean ownsProcess) {
    return policy.keyWrapper(
        System.getenv(),
        policy.keyWrapperUri().isPresent()
            ? storePassword(policy, ownsProcess)
            : givenOr(policy, prompt));
  }

  private static Supplier<char[]> givenOr(Policy policy, Supplier<char[]> prompt) {
    return () -> policy.passphrase(System.getenv()).orElseGet(prompt);
  }

  /** A slip of the finger would lock the keyring for good. */
  private static char[] askTwice(boolean ownsProcess) {
    char[] passphrase = ask("New passphrase: ", ownsProcess);
    if (!Arrays.equals(passphrase, ask("The same again: ", ownsProcess))) {
      throw new BlindsumException("The two passphrases differ. Nothing was written.");
    }
    return passphrase;
  }

  private static boolean canAsk(boolean ownsProcess) {
    return ownsProcess && Terminals.isAvailable();
  }

  // Unlike java.io.Console, this works while standard output goes to a file.
  private static char[] ask(String question, boolean ownsProcess) {
    if (!canAsk(ownsProcess)) {
      throw missing();
    }
    try (Terminal terminal = Terminals.open()) {
      LineReader reader = Terminals.verbatimReader(terminal, LineReaderBuilder.builder());
      return reader.readLine(question, NO_ECHO).toCharArray();
    } catch (IOException | EndOfFileException | UserInterruptException e) {
      throw missing();
    }
  }

  private static BlindsumException missing() {
    return new BlindsumException(
        "The keyring needs a passphrase. Set BLINDSUM_PASSPHRASE, name a passphrase-file in the"
            + " config, or type it at a terminal.");
  }
}
