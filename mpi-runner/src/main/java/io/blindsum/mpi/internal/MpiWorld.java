package io.blindsum.mpi.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.BlindsumException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * This process's place in an MPI job. Rank 0 is the root. Only the main thread may use it.
 *
 * <p>MPI's own collective calls spin while they wait, which takes cores from the ranks that work.
 * Those here are made of plain messages, and sleep. Every rank must make them in the same order.
 */
final class MpiWorld {
  static final int ROOT = 0;

  private static final long SHORTEST_PAUSE_NANOS = 20_000;
  private static final long LONGEST_PAUSE_NANOS = 5_000_000;
  private static final byte[] NOTHING = {};

  private final OpenMpi mpi;
  private final int rank;
  private final int size;

  /** A failure that every rank knows of, so that they can all leave in good order. */
  static final class SharedFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Only the one rank that is to report the failure has a cause. */
    SharedFailure(@Nullable RuntimeException cause) {
      super(cause);
    }
  }

  private MpiWorld(OpenMpi mpi) {
    this.mpi = mpi;
    this.rank = mpi.rank();
    this.size = mpi.size();
  }

  static MpiWorld join() {
    return new MpiWorld(OpenMpi.initialize());
  }

  int rank() {
    return rank;
  }

  int size() {
    return size;
  }

  boolean isRoot() {
    return rank == ROOT;
  }

  void send(int receiver, byte[] message) {
    mpi.send(receiver, message);
  }

  /** The next message from a rank. If that rank has died, the job's launcher ends this one. */
  byte[] receive(int sender) {
    long start = System.nanoTime();
    byte[] message;
    while ((message = mpi.poll(sender)) == null) {
      long waited = System.nanoTime() - start;
      LockSupport.parkNanos(Math.min(SHORTEST_PAUSE_NANOS + waited / 16, LONGEST_PAUSE_NANOS));
    }
    return message;
  }

  /** Gives the root every rank's message, in the ranks' order, and the others an empty list. */
  List<byte[]> gather(byte[] message) {
    if (!isRoot()) {
      send(ROOT, message);
      return List.of();
    }
    List<byte[]> all = new ArrayList<>(List.of(message));
    for (int sender = 1; sender < size; sender++) {
      all.add(receive(sender));
    }
    return all;
  }

  /** Gives every rank a message that the root alone makes. */
  byte[] broadcast(Supplier<byte[]> source) {
    if (!isRoot()) {
      return receive(ROOT);
    }
    byte[] message = source.get();
    for (int receiver = 1; receiver < size; receiver++) {
      send(receiver, message);
    }
    return message;
  }

  /**
   * Combines the messages of the first {@code ranks} ranks up a binary tree. Only those ranks call
   * it, and only the root's result is complete.
   */
  byte[] reduce(int ranks, byte[] message, BinaryOperator<byte[]> combiner) {
    byte[] partial = message;
    for (int distance = 1; distance < ranks; distance *= 2) {
      if ((rank & distance) != 0) {
        send(rank - distance, partial);
        break;
      } else if (rank + distance < ranks) {
        partial = combiner.apply(partial, receive(rank + distance));
      }
    }
    return partial;
  }

  /** Returns once every rank has come here. */
  void meet() {
    gather(NOTHING);
    broadcast(() -> NOTHING);
  }

  /**
   * Takes a short step that sends no message, and waits for all ranks to take it. A mistake that
   * they all meet, such as a wrong passphrase, is then reported once.
   */
  <T> T together(Supplier<T> step) {
    T result = null;
    RuntimeException failure = null;
    try {
      result = step.get();
    } catch (RuntimeException e) {
      failure = e;
    }
    List<byte[]> failed =
        gather(failure == null ? NOTHING : Integer.toString(rank).getBytes(UTF_8));
    byte[] first =
        broadcast(
            () -> failed.stream().filter(each -> each.length > 0).findFirst().orElse(NOTHING));
    if (first.length > 0) {
      throw new SharedFailure(Integer.parseInt(new String(first, UTF_8)) == rank ? failure : null);
    }
    return Objects.requireNonNull(result);
  }

  /** Fails on every rank unless all give the same text, which must hold no secret. */
  void requireSame(String text, String complaint) {
    byte[] own = text.getBytes(UTF_8);
    byte[] roots = broadcast(() -> own);
    together(
        () -> {
          if (!Arrays.equals(own, roots)) {
            throw new BlindsumException(complaint);
          }
          return true;
        });
  }

  /** Leaves in good order, with the other ranks. */
  void leave() {
    meet();
    mpi.finish();
  }

  /** Ends every rank at once. */
  void abort(int status) {
    mpi.abort(status);
  }
}
