package io.blindsum.core.internal;

import org.crac.Core;

/**
 * A stretch of time in which, as far as can be told, this process was not copied. Nonces, ids and
 * masks that are made ahead of their use carry one as a stamp, and are dropped once it is over.
 * Immutable, and compared by identity.
 *
 * <p>A snapshot can come between any two instructions, so the order matters:
 *
 * <ol>
 *   <li>Get the stamp <em>before</em> drawing the randomness.
 *   <li>Ask {@link #isCurrent} <em>after</em> taking from a shared stock, and with the value to
 *       encrypt already fixed. Two threads that asked first could take in one order in one copy,
 *       and in the other order in the next.
 *   <li>If it is over, make what is needed and use that without asking again. No other thread has
 *       seen it, so every copy uses it for the same value, and no clock can cause a loop.
 * </ol>
 */
public final class Epoch {
  /** Also keeps the detector alive, which CRaC's context does not. */
  private static final SnapshotDetector SYSTEM =
      new SnapshotDetector(System::currentTimeMillis, System::nanoTime);

  private static volatile SnapshotDetector detector = SYSTEM;

  static {
    Core.getGlobalContext().register(SYSTEM);
  }

  Epoch() {}

  /** Reads the clock, and so costs tens of nanoseconds. Takes no lock. */
  public static Epoch current() {
    return detector.epoch();
  }

  /** Makes sure that the next checkpoint is heard of, even if no epoch is asked for before it. */
  public static void listenForCheckpoints() {
    // Initialising the class does it.
  }

  /** Costs what {@link #current} does. */
  public boolean isCurrent() {
    return this == current();
  }

  /** For tests, which bring their own clocks. Returns the detector to put back. */
  static SnapshotDetector replaceDetector(SnapshotDetector replacement) {
    SnapshotDetector replaced = detector;
    detector = replacement;
    return replaced;
  }
}
