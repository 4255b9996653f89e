package io.blindsum.loader.internal.write;

import io.blindsum.core.internal.DraftFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * A file with one number: how many records from the start are known to be stored. Writing a row
 * twice does no harm, so a checkpoint that is old, lost or cannot be written costs only time. Not
 * thread-safe.
 */
public final class LoadCheckpoint {
  private final Path path;
  private final Consumer<String> notes;
  private long saved;
  private boolean broken;

  public LoadCheckpoint(Path path, Consumer<String> notes) {
    this.path = path;
    this.notes = notes;
  }

  public long read() {
    try {
      String text = Files.readString(path);
      return text.matches("\\d{1,18}\n") ? Long.parseLong(text.strip()) : 0;
    } catch (IOException absent) {
      return 0;
    }
  }

  public void save(long records) {
    if (records <= saved || broken) {
      return;
    }
    try (DraftFile draft = new DraftFile(path)) {
      Files.writeString(draft.path(), records + "\n");
      draft.publish();
      saved = records;
    } catch (IOException e) {
      complain(e);
    }
  }

  public void delete() {
    saved = 0;
    try {
      Files.deleteIfExists(path);

    } catch (IOException e) {
      complain(e);
    }
  }

  private void complain(IOException e) {
    broken = true;
    notes.accept("Cannot keep a checkpoint, so this load would start again if stopped: " + e);
  }
}
