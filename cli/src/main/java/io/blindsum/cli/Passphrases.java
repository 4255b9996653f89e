package io.blindsum.cli;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.Passphrase;
import io.blindsum.policy.Policy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;

/** Takes the passphrase from where the policy finds it, or else from the terminal. */
final class Passphrases {
  private static final char NO_ECHO = 0;

  private Passphrases() {}

  static KeyWrapper existing(Policy policy, Path keyring, Streams streams) {
    return wrapper(policy, () -> ask("Passphrase for " + keyring + ": ", streams));
  }

  /** Asks twice, since a slip of the finger would lock the keyring for good. */
  static KeyWrapper chosen(Policy policy, Streams streams) {
    return wrapper(
        policy,
        () -> {
          char[] passphrase = ask("New passphrase: ", streams);
          if (!Arrays.equals(passphrase, ask("The same again: ", streams))) {
            throw new BlindsumException("The two passphrases differ. Nothing was written.");
          }
          return passphrase;
        });
  }

  private static KeyWrapper wrapper(Policy policy, Supplier<char[]> prompt) {
    char[] passphrase = policy.passphrase(System.getenv()).orElseGet(prompt);
    try {
      return Passphrase.wrapper(passphrase);
    } finally {
      Arrays.fill(passphrase, '\0');
    }
  }

  // Unlike java.io.Console, this works while standard output goes to a file.
  private static char[] ask(String question, Streams streams) {
    if (!streams.ownsProcess() || !Terminals.isAvailable()) {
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
