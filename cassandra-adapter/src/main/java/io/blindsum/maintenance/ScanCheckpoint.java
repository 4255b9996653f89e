package io.blindsum.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.DraftFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Which parts of a scan are done. The file holds a digest of the job and one bit for each part. It
 * has no key, paging state or token, since the token of a short key gives the key away.
 * Thread-safe.
 */
final class ScanCheckpoint {
  private static final long SAVE_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final @Nullable Path file;
  private final String heading;
  private final BitSet done = new BitSet();
  private long nextSave = System.nanoTime();

  private ScanCheckpoint(@Nullable Path file, String heading) {
    this.file = file;
    this.heading = heading;
  }

  /** For a scan that starts afresh each time. */
  static ScanCheckpoint none() {
    return new ScanCheckpoint(null, "");
  }

  /**
   * Takes up the progress in a file if it is that of the same job, and else starts afresh.
   *
   * @throws BlindsumException if the file is something else than a checkpoint
   */
  static ScanCheckpoint open(Path file, byte[] job, MaintenanceListener listener) {
    String magic = "blindsum-checkpoint ";
    ScanCheckpoint checkpoint =
        new ScanCheckpoint(file, magic + HexFormat.of().formatHex(job) + " ");
    if (Files.exists(file)) {
      String text = read(file);
      if (!text.matches(magic + "[0-9a-f]+ (?:[0-9a-f]{2}){0,64}")) {
        throw new BlindsumException(file + " is not a checkpoint. Move it away, or name another");
      } else if (text.startsWith(checkpoint.heading)) {
        String bits = text.substring(checkpoint.heading.length());
        checkpoint.done.or(BitSet.valueOf(HexFormat.of().parseHex(bits)));
        listener.note("Resuming from " + file + ".");
      } else {
        listener.note("Starting afresh: the table, policy or key differs from " + file + ".");
      }
    }
    return checkpoint;
  }

  synchronized boolean isDone(int part) {
    return done.get(part);
  }

  /** Records a part, once the server has acknowledged all of its writes. */
  synchronized void markDone(int part) {
    done.set(part);
    if (System.nanoTime() - nextSave >= 0) {
      save();
    }
  }

  synchronized void save() {
    if (file != null) {
      try {
        String text = heading + HexFormat.of().formatHex(done.toByteArray());
        DraftFile.replace(file, text.getBytes(UTF_8));
      } catch (IOException e) {
        throw new BlindsumException("Cannot write the checkpoint " + file, e);
      }
      nextSave = System.nanoTime() + SAVE_INTERVAL_NANOS;
    }
  }

  /** Ends the job, so that its next run covers the whole table again. */
  void delete() {
    if (file != null) {
      try {
        Files.deleteIfExists(file);
      } catch (IOException e) {
        throw new BlindsumException("Cannot delete the checkpoint " + file, e);
      }
    }
  }

  private static String read(Path file) {
    try (var in = Files.newInputStream(file)) {
      return new String(in.readNBytes(1024), UTF_8);
    } catch (IOException e) {
      throw new BlindsumException("Cannot read the checkpoint " + file, e);
    }
  }
}
