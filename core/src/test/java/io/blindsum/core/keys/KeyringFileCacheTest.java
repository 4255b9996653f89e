package io.blindsum.core.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Primitives;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyringFileCacheTest {
  private final Keyring first = Keyring.generate();
  private final AtomicLong now = new AtomicLong();
  private final Service service = new Service(1);
  @TempDir Path directory;

  /** A key service that counts its calls, and can be down. */
  private static final class Service implements KeyWrapper {
    final byte name;
    int unwraps;
    boolean down;

    Service(int name) {
      this.name = (byte) name;
    }

    @Override
    public byte[] wrap(byte[] key) {
      return Primitives.concatenate(key, new byte[] {name});
    }

    @Override
    public byte[] unwrap(byte[] wrapped) {
      unwraps++;
      if (down || wrapped[32] != name) {
        throw new BlindsumException(down ? "the service is down" : "another key sealed it");
      }
      return Arrays.copyOf(wrapped, 32);
    }
  }

  private Path create() {
    Path file = directory.resolve("keys");
    KeyringFile.create(file, first, service);
    service.unwraps = 0;
    return file;
  }

  @Test
  void should_call_the_wrapper_only_when_the_bytes_change() throws IOException {
    Path file = create();
    KeyringFileCache cache = new KeyringFileCache(file, () -> service, () -> service, now::get);
    Keyring opened = cache.get();
    Files.write(file, Files.readAllBytes(file));

    assertThat(cache.get()).isSameAs(opened);
    assertThat(service.unwraps).isEqualTo(1);
  }

  @Test
  void should_see_a_change_that_keeps_the_size_and_the_time() throws IOException {
    Path file = create();
    KeyringFile.update(file, service, Keyring::rotate);
    KeyringFileCache cache = new KeyringFileCache(file, () -> service, () -> service, now::get);
    cache.get();
    FileTime time = Files.getLastModifiedTime(file);
    long size = Files.size(file);

    KeyringFile.update(file, service, Keyring::activate);
    Files.setLastModifiedTime(file, time);

    assertThat(file).hasSize(size);
    assertThat(cache.get().activeVersion()).isEqualTo(2);
  }

  @Test
  void should_spare_a_failing_service_and_try_it_again_later() {
    Path file = create();
    KeyringFileCache cache = new KeyringFileCache(file, () -> service, () -> service, now::get);
    cache.get();
    KeyringFile.update(file, service, Keyring::rotate);
    service.down = true;
    assertThatThrownBy(cache::get).hasMessageContaining("the service is down");
    service.down = false;
    int calls = service.unwraps;

    assertThatThrownBy(cache::get).hasMessageContaining("the service is down");
    assertThat(service.unwraps).isEqualTo(calls);
    now.addAndGet(KeyringFileCache.RETRY_PAUSE.toNanos());
    assertThat(cache.get().newestVersion()).isEqualTo(2);
  }

  @Test
  void should_try_other_bytes_at_once_after_a_failure() throws IOException {
    Path file = create();
    byte[] whole = Files.readAllBytes(file);
    KeyringFileCache cache = new KeyringFileCache(file, () -> service, () -> service, now::get);
    Files.write(file, Arrays.copyOf(whole, whole.length / 2));
    assertThatThrownBy(cache::get).hasMessageContaining("damaged");

    Files.write(file, whole);

    assertThat(cache.get().id()).isEqualTo(first.id());
  }

  @Test
  void should_ask_for_another_wrapper_only_if_its_own_fails() {
    Path file = create();
    Service next = new Service(2);
    Iterator<KeyWrapper> wrappers = List.<KeyWrapper>of(service, next).iterator();
    KeyringFileCache cache = new KeyringFileCache(file, wrappers::next, wrappers::next, now::get);
    cache.get();
    KeyringFile.update(file, service, Keyring::rotate);
    assertThat(cache.get().newestVersion()).isEqualTo(2);

    KeyringFile.rewrap(file, service, next);
    assertThat(cache.get().activeVersion()).isEqualTo(1);
    KeyringFile.update(file, next, Keyring::activate);

    assertThat(cache.get().activeVersion()).isEqualTo(2);
  }

  @Test
  void should_wait_once_for_a_silent_service_and_hold_up_no_other_thread_when_it_retries()
      throws Exception {
    Path file = create();
    Semaphore calls = new Semaphore(0);
    Semaphore answers = new Semaphore(1);
    KeyWrapper slow =
        new KeyWrapper() {
          @Override
          public byte[] wrap(byte[] key) {
            return service.wrap(key);
          }

          @Override
          public byte[] unwrap(byte[] wrapped) {
            calls.release();
            if (!answers.tryAcquire()) {
              if (now.get() == 0) {
                throw new BlindsumException("it timed out", new TimeoutException());
              }
              answers.acquireUninterruptibly();
            }
            return service.unwrap(wrapped);
          }
        };
    KeyringFileCache cache = new KeyringFileCache(file, () -> slow, () -> service, now::get);
    cache.get();
    KeyringFile.update(file, service, Keyring::rotate);
    assertThatThrownBy(cache::get).hasMessageContaining("timed out");
    now.addAndGet(KeyringFileCache.RETRY_PAUSE.toNanos());
    CompletableFuture<Keyring> retry = CompletableFuture.supplyAsync(cache::get);
    calls.acquire(3);

    assertThatThrownBy(cache::get).hasMessageContaining("timed out");
    answers.release();
    assertThat(retry.get().newestVersion()).isEqualTo(2);
  }
}
