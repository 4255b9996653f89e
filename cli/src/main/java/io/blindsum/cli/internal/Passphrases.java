package io.blindsum.cli.internal;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.Passphrase;
import io.blindsum.policy.Policy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;

/** Takes the passphrase from where the policy finds it, or else from the terminal. */
public final class Passphrases {
  private static final char NO_ECHO = 0;

  private Passphrases() {}

  public static KeyWrapper existing(Policy policy, Path keyring, boolean ownsProcess) {
    String question = "Passphrase for " + keyring + ": ";
    return wrapper(policy.passphrase(System.getenv()).orElseGet(() -> ask(question, ownsProcess)));
  }

  public static KeyWrapper chosen(Policy policy, boolean ownsProcess) {
    return wrapper(policy.passphrase(System.getenv()).orElseGet(() -> askTwice(ownsProcess)));
  }

  /** Takes a new passphrase from the terminal, whatever the environment and the policy say. */
  public static KeyWrapper typed(boolean ownsProcess) {
    if (!canAsk(ownsProcess)) {
      throw new BlindsumException("There is no terminal at which to type the new passphrase.");
    }
    return wrapper(askTwice(ownsProcess));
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

  private static KeyWrapper wrapper(char[] passphrase) {
    try {
      return Passphrase.wrapper(passphrase);
    } finally {
      Arrays.fill(passphrase, '\0');
    }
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
