package io.blindsum.seal.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class NativeHandleTest {
  private final List<Long> destroyed = new ArrayList<>();
  private final NativeHandle handle = new NativeHandle(7, destroyed::add);

  @Test
  void should_destroy_once_when_closed_twice() {
    handle.close();
    handle.close();

    assertThat(destroyed).containsExactly(7L);
    assertThatThrownBy(() -> handle.use(address -> address)).hasMessageContaining("closed");
  }

  @Test
  void should_wait_for_the_last_call_when_closed_in_use() {
    handle.use(
        outer -> {
          handle.use(
              inner -> {
                handle.close();
                return inner;
              });
          assertThatThrownBy(() -> handle.use(late -> late)).hasMessageContaining("closed");
          assertThat(destroyed).isEmpty();
          return outer;
        });

    assertThat(destroyed).containsExactly(7L);
  }

  @Test
  void should_still_destroy_after_a_call_has_failed() {
    assertThatThrownBy(
            () ->
                handle.use(
                    address -> {
                      throw new ArithmeticException();
                    }))
        .isInstanceOf(ArithmeticException.class);
    handle.close();

    assertThat(destroyed).containsExactly(7L);
  }
}
