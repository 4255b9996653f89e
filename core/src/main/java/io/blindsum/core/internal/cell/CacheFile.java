package io.blindsum.core.internal.cell;

import static java.nio.file.StandardOpenOption.WRITE;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.DraftFile;
import io.blindsum.core.scheme.RowCache;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The file that holds a {@link CachePlan}'s shares. Failures are {@link BlindsumException}s that
 * name the file. Thread-safe: a reader sees a whole file, old or new.
 */
public record CacheFile(Path path) {

  /**
   * Replaces the file, whole or not at all. Only its owner can read it.
   *
   * @param shares asked for each share in turn, on this thread; what it gives is authenticated
   * @return the file's size
   */
  public long write(CachePlan plan, IntFunction<byte[]> shares) {
    removeDrafts();
    try (DraftFile draft = new DraftFile(path);
        FileChannel channel = FileChannel.open(draft.path(), WRITE)) {
      draft.path().toFile().deleteOnExit();
      channel.lock(); // Tells removeDrafts that this one is in use.
      DurableOutput out =
          new DurableOutput(Channels.newOutputStream(channel), () -> channel.force(true));
      out.write(CacheFileIndex.preamble(plan));
      for (int index = 0; index < plan.shareCount(); index++) {
        out.write(authenticated(plan, index, shares.apply(index)));
      }
      out.finish();
      draft.publish();
      return channel.size();
    } catch (IOException e) {
      throw new BlindsumException("Cannot write the cache " + path + " (" + e + ")", e);
    }
  }

  /**
   * Puts the plan's tables to use in its engine. A table is used only if all its rows are sound.
   *
   * @return whether the file had all of them
   */
  public boolean load(CachePlan plan) {
    return forEachTable(plan, (table, contents) -> table.load(row -> contents.row(table, row)));
  }

  /** Checks every row of the tables that {@link #load} would take, and keeps nothing in memory. */
  public boolean verify(CachePlan plan) {
    return forEachTable(
        plan,
        (table, contents) ->
            IntStream.range(0, table.rowCount())
                .parallel()
                .forEach(row -> contents.row(table, row)));
  }

  /**
   * Deletes what writers that were killed have left, as far as it can.
   *
   * @return false if some draft is still in use
   */
  public boolean removeDrafts() {
    Path directory = path.toAbsolutePath().resolveSibling("");
    boolean allRemoved = true;
    try (DirectoryStream<Path> drafts =
        Files.newDirectoryStream(directory, "*" + DraftFile.SUFFIX)) {
      for (Path draft : drafts) {
        if (draft.getFileName().toString().startsWith("." + path.getFileName() + ".")) {
          allRemoved &= removeIfAbandoned(draft);
        }
      }
    } catch (IOException ignored) {
      // A draft is sealed and never read, so one that stays only takes up space.
    }
    return allRemoved;
  }

  private static boolean removeIfAbandoned(Path draft) throws IOException {
    try (FileChannel channel = FileChannel.open(draft, WRITE)) {
      return channel.tryLock() != null && Files.deleteIfExists(draft);
    } catch (OverlappingFileLockException anotherThreadIsWriting) {
      return false;
    }
  }

  private boolean forEachTable(CachePlan plan, BiConsumer<RowCache, CacheFileIndex> action) {
    // Opening a pipe would wait for ever.
    if (!Files.isRegularFile(path)) {
      throw new BlindsumException("The cache " + path + " is not a file");
    }
    try (FileChannel channel = FileChannel.open(path)) {
      CacheFileIndex contents = new CacheFileIndex(channel, plan.seal());
      plan.users().stream()
          .filter(contents::holds)
          .forEach(table -> action.accept(table, contents));
      return plan.tables().stream().allMatch(contents::holds);
    } catch (BlindsumException e) {
      throw new BlindsumException("The cache " + path + " cannot be used: " + e.getMessage(), e);
    } catch (IOException e) {
      throw new BlindsumException("The cache " + path + " cannot be read (" + e + ")", e);
    }
  }

  private byte[] authenticated(CachePlan plan, int index, byte[] share) {
    try {
      plan.authenticate(index, share);
      return share;
    } catch (BlindsumException e) {
      throw new BlindsumException(
          "Share %d of the cache %s is refused: %s".formatted(index, path, e.getMessage()), e);
    }
  }
}
