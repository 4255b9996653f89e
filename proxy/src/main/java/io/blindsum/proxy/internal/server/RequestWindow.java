package io.blindsum.proxy.internal.server;

import io.blindsum.proxy.internal.statement.ByteBudget;
import io.blindsum.proxy.internal.statement.ClientSession;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides how many requests a connection may have in flight. Only its event loop uses it. */
final class RequestWindow {
  static final int MOST_REQUESTS = 1024;

  /** What a connection may have in flight however much the others hold. */
  static final int OWN_BYTES = 16 * 1024;

  /** What a request counts as beside its frame. */
  private static final int OVERHEAD = 256;

  /**
   * A request tells nothing of its answer's size, so the window narrows while answers are large.
   */
  private static final int ANSWER_BYTES = 4 << 20;

  private static final int FEWEST_REQUESTS = 8;
  private static final int FIRST_REQUESTS = 16;

  /** A request's place in the window. */
  static final class Slot {
    final ClientSession.PendingReply reply = new ClientSession.PendingReply();
    private final long bytes;
    private final boolean shared;

    private Slot(long bytes, boolean shared) {
      this.bytes = bytes;
      this.shared = shared;
    }
  }

  private final ByteBudget budget;
  private final Set<Slot> slots = new HashSet<>();
  private long ownBytes;
  private int expectedAnswer = ANSWER_BYTES / FIRST_REQUESTS;

  RequestWindow(ByteBudget budget) {
    this.budget = budget;
  }

  boolean isFull() {
    return slots.size() >= MOST_REQUESTS
        || (slots.size() >= FEWEST_REQUESTS
            && (long) slots.size() * expectedAnswer >= ANSWER_BYTES);
  }

  /** Null if there is no memory for a frame of this size now. */
  @Nullable Slot tryAdmit(long frameBytes) {
    long bytes = frameBytes + OVERHEAD;
    boolean shared = ownBytes + bytes > OWN_BYTES;
    if (shared && !budget.tryTake(bytes, budget.limit)) {
      return null;
    }
    ownBytes += shared ? 0 : bytes;
    Slot slot = new Slot(bytes, shared);
    slots.add(slot);
    return slot;
  }

  void release(Slot slot, int answerBytes) {
    slots.remove(slot);
    if (slot.shared) {
      budget.giveBack(slot.bytes);
    } else {
      ownBytes -= slot.bytes;
    }
    expectedAnswer = Math.max(answerBytes, expectedAnswer - expectedAnswer / 8);
  }

  boolean isEmpty() {
    return slots.isEmpty();
  }

  void abandonReads() {
    List.copyOf(slots).forEach(slot -> slot.reply.abandon());
  }
}
