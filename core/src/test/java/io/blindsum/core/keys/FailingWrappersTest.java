package io.blindsum.core.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.BlindsumException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Other people's wrappers, which throw anything or never return. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FailingWrappersTest {
  private final Semaphore released = new Semaphore(0);
  @TempDir Path directory;
  private KeyWrapper sound;
  private Path file;

  @BeforeEach
  void createKeyring() throws Exception {
    sound = TestWrappers.pkcs12(1);
    file = directory.resolve("blindsum.keys");
    KeyringFile.create(file, Keyring.generate(), sound);
  }

  private KeyWrapper afterUnwrapping(Runnable fault) {
    return new KeyWrapper() {
      @Override
      public byte[] wrap(byte[] key) {
        return sound.wrap(key);
      }

      @Override
      public byte[] unwrap(byte[] wrapped) {
        byte[] key = sound.unwrap(wrapped);
        fault.run();
        return key;
      }
    };
  }

  @Test
  void should_name_the_class_of_a_foreign_exception_and_write_nothing() throws Exception {
    byte[] before = Files.readAllBytes(file);
    Path other = directory.resolve("other.keys");
    KeyWrapper throwing =
        afterUnwrapping(
            () -> {
              throw new IllegalStateException("hunter2");
            });

    assertThatThrownBy(() -> KeyringFile.create(other, Keyring.generate(), throwing))
        .isInstanceOf(BlindsumException.class)
        .hasMessageEndingWith("its key wrapper failed with java.lang.IllegalStateException")
        .rootCause()
        .hasMessageNotContaining("hunter2");
    KeyWrapper timed = new TimedWrapper(throwing, "own:key", Duration.ofSeconds(30));
    assertThatThrownBy(() -> KeyringFile.rewrap(file, sound, timed))
        .hasMessageEndingWith("own:key failed with java.lang.IllegalStateException");

    assertThat(other).doesNotExist();
    assertThat(file).hasBinaryContent(before);
  }

  @Test
  void should_give_up_on_a_wrapper_that_ignores_interrupts() {
    KeyWrapper stuck =
        new TimedWrapper(
            afterUnwrapping(released::acquireUninterruptibly), "own:key", Duration.ofSeconds(1));

    assertThatThrownBy(() -> KeyringFile.open(file, stuck))
        .hasMessageContaining("own:key timed out");
    released.release();
  }

  @Test
  void should_let_others_update_while_one_waits_and_then_keep_both_changes() throws Exception {
    Semaphore waiting = new Semaphore(0);
    KeyWrapper slow =
        afterUnwrapping(
            () -> {
              waiting.release();
              released.acquireUninterruptibly();
            });
    CompletableFuture<Keyring> late =
        CompletableFuture.supplyAsync(() -> KeyringFile.update(file, slow, Keyring::rotate));
    waiting.acquire();

    assertThat(KeyringFile.update(file, sound, Keyring::rotate).newestVersion()).isEqualTo(2);
    released.release(100);

    assertThat(late.get().newestVersion()).isEqualTo(3);
    assertThat(KeyringFile.open(file, sound).versions()).hasSize(3);
  }
}
