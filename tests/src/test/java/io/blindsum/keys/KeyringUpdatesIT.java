package io.blindsum.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.core.keys.KeyVersion;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.testing.Commands;
import io.blindsum.testing.Outcome;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Updates one keyring file from several processes, and kills them at work. */
class KeyringUpdatesIT {
  /** Costs nothing, so that a process spends its time on the file. */
  private static final KeyWrapper UNPROTECTED =
      new KeyWrapper() {
        @Override
        public byte[] wrap(byte[] key) {
          return key;
        }

        @Override
        public byte[] unwrap(byte[] wrapped) {
          return wrapped;
        }
      };

  @TempDir Path directory;

  /** Rotates a number of times, and reports each new key once it is stored. */
  public static void main(String[] arguments) {
    for (long left = Long.parseLong(arguments[1]); left > 0; left--) {
      Keyring keyring = KeyringFile.update(Path.of(arguments[0]), UNPROTECTED, Keyring::rotate);
      System.out.println(describe(keyring.version(keyring.newestVersion()).orElseThrow()));
    }
  }

  private static String describe(KeyVersion version) {
    return version.number()
        + " "
        + HexFormat.of().formatHex(version.deriveSecret("test", new byte[0]));
  }

  private Path file() {
    return directory.resolve("blindsum.keys");
  }

  private ProcessBuilder rotating(long times) {
    return Commands.java(
        KeyringUpdatesIT.class, List.of(), file().toString(), Long.toString(times));
  }

  private List<String> stored() {
    return KeyringFile.open(file(), UNPROTECTED).versions().stream()
        .map(KeyringUpdatesIT::describe)
        .toList();
  }

  @Test
  void should_lose_no_key_to_updates_from_two_processes() throws Exception {
    KeyringFile.create(file(), Keyring.generate(), UNPROTECTED);
    Callable<Outcome> process = () -> Commands.finish(rotating(40));
    ExecutorService threads = Executors.newFixedThreadPool(2);
    List<String> reported = new ArrayList<>(stored());
    try {
      for (Future<Outcome> outcome : threads.invokeAll(List.of(process, process))) {
        reported.addAll(outcome.get().succeeded().lines());
      }
    } finally {
      threads.shutdown();
    }
    assertThat(stored()).hasSize(81).containsExactlyInAnyOrderElementsOf(reported);
  }

  @Test
  void should_be_whole_at_every_moment_of_an_update_and_after_a_kill() throws Exception {
    KeyringFile.create(file(), Keyring.generate(), UNPROTECTED);
    List<String> reported = new ArrayList<>(stored());
    for (int round = 0; round < 3; round++) {
      Process process =
          rotating(Long.MAX_VALUE).redirectError(ProcessBuilder.Redirect.INHERIT).start();
      try (BufferedReader lines =
          new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8))) {
        reported.add(lines.readLine());
        // Each read sees what a crash at that moment would leave.
        for (int read = 0; read < 200; read++) {
          assertThat(stored()).containsAll(reported);
        }
        reported.add(lines.readLine());
      } finally {
        process.destroyForcibly().waitFor();
      }
      assertThat(stored()).containsAll(reported);
    }
    int versions = stored().size();
    assertThat(KeyringFile.update(file(), UNPROTECTED, Keyring::rotate).versions())
        .hasSize(versions + 1);
  }
}
