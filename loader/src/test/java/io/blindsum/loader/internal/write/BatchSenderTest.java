package io.blindsum.loader.internal.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.DriverTimeoutException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class BatchSenderTest {
  private static final CompletionStage<?> STORED = CompletableFuture.completedFuture("stored");
  private static final CompletionStage<?> TIMED_OUT =
      CompletableFuture.failedFuture(new DriverTimeoutException("Query timed out"));

  private final List<RowBatch> sent = new ArrayList<>();
  private final List<Long> timestamps = new ArrayList<>();

  private BatchSender sender(
      Function<RowBatch, CompletionStage<?>> answers, Runnable whileWaiting) {
    return new BatchSender(
        batch -> {
          sent.add(batch);
          timestamps.add(batch.timestamp);
          return answers.apply(batch);
        },
        2,
        Duration.ofNanos(1000),
        whileWaiting);
  }

  private static EncodedRow row(int weight) {
    EncodedRow row = new EncodedRow(1);
    row.weight = weight;
    return row;
  }

  @Test
  void should_fill_batches_by_group_up_to_the_limit() {
    BatchSender sender = sender(batch -> STORED, () -> {});
    for (int i = 0; i < 200; i++) {
      sender.add(row(1000 + i % 2), i, i % 2, i);
    }
    sender.add(row(1 << 20), 200, 0, 200);
    sender.finish();
    assertThat(sender.written()).isEqualTo(201);
    assertThat(sent)
        .hasSize(5)
        .allSatisfy(
            batch -> {
              assertThat(batch.rows.stream().map(row -> row.weight).distinct()).hasSize(1);
              assertThat(batch.rows.size() == 1 || batch.weight < 50 << 10).isTrue();
            });
  }

  @Test
  void should_give_a_repeated_key_a_later_batch_and_timestamp() {
    BatchSender sender = sender(batch -> STORED, () -> {});
    for (int i = 0; i < 100; i++) {
      sender.add(row(10), i, "group", 7);
    }
    sender.finish();
    assertThat(sent).map(batch -> batch.firstRecord).hasSize(100).isSorted();
    assertThat(timestamps).isSorted().doesNotHaveDuplicates();
  }

  @Test
  void should_retry_a_time_out_at_the_same_timestamp() {
    BatchSender sender = sender(batch -> batch.attempts < 4 ? TIMED_OUT : STORED, () -> {});
    sender.add(row(10), 0, "group", 0);
    sender.finish();
    assertThat(sender.written()).isEqualTo(1);
    assertThat(sender.retries()).isEqualTo(3);
    assertThat(timestamps).hasSize(4).containsOnly(timestamps.get(0));
  }

  @Test
  void should_give_up_in_the_end_and_keep_the_checkpoint_before_the_batch() {
    BatchSender sender = sender(batch -> TIMED_OUT, () -> {});
    sender.add(row(10), 5, "group", 0);
    assertThatThrownBy(sender::finish).hasMessageContainingAll("10 times", "timed out");
    assertThat(sender.firstUnstored(6)).isEqualTo(5);
  }

  @Test
  void should_not_retry_a_refusal() {
    BatchSender sender =
        sender(
            batch -> CompletableFuture.failedFuture(new IllegalStateException("no permission")),
            () -> {});
    sender.add(row(10), 0, "group", 0);
    assertThatThrownBy(sender::finish).hasMessageContaining("no permission");
    assertThat(sent).hasSize(1);
  }

  @Test
  void should_split_batches_for_a_server_with_a_lower_limit() {
    CompletionStage<?> tooLarge =
        CompletableFuture.failedFuture(new IllegalStateException("Batch too large"));
    BatchSender sender = sender(batch -> batch.weight > 5000 ? tooLarge : STORED, () -> {});
    for (int i = 0; i < 500; i++) {
      sender.add(row(1000), i, "group", i);
    }
    sender.finish();
    assertThat(sender.written()).isEqualTo(500);
  }

  @Test
  void should_bound_the_batches_in_flight_and_never_checkpoint_past_one() {
    Deque<CompletableFuture<String>> pending = new ArrayDeque<>();
    BatchSender sender =
        sender(
            batch -> {
              assertThat(pending).hasSizeLessThan(2);
              pending.add(new CompletableFuture<>());
              return pending.getLast();
            },
            () -> {
              if (pending.size() == 2) {
                pending.removeLast().complete("stored");
              }
            });
    for (int i = 0; i < 6; i++) {
      sender.add(row(BatchSender.BATCH_WEIGHT), i, "group", i);
      assertThat(sender.firstUnstored(i + 1)).isZero();
    }
    pending.forEach(future -> future.complete("stored"));
    pending.clear();
    sender.finish();
    assertThat(sender.firstUnstored(6)).isEqualTo(6);
  }
}
