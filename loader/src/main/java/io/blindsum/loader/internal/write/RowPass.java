package io.blindsum.loader.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.internal.Primitives;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.loader.internal.read.Fields;
import io.blindsum.loader.internal.read.Records;
import io.blindsum.loader.internal.read.TableFile;
import io.blindsum.loader.internal.read.TextSource;
import io.blindsum.loader.internal.table.InputFile;
import io.blindsum.loader.internal.table.TablePlan;
import java.security.MessageDigest;
import java.util.Iterator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One pass over the records of all files that belong to one share. Rows are shared out by
 * partition, so that those with one key stay together and in order. The server sees which share
 * wrote a row, so the choice is keyed: a public one would let it test guesses at an encrypted key.
 * Not thread-safe.
 */
public final class RowPass implements AutoCloseable {
  private final TablePlan plan;
  private final Function<TextSource, byte[]> idSecrets;
  private final int width;
  private final int share;
  private final int shares;
  private final Iterator<InputFile> inputs;
  private final @Nullable RowIds lots;
  private @Nullable OpenFile reading;
  private long position;

  private record OpenFile(TableFile file, Records records, RowEncoder encoder) {}

  /**
   * A record, with either its row or the reason why it has none.
   *
   * @param number its place among the records of all files and shares, from 0
   */
  public record Item(
      TableFile file, Fields fields, long number, @Nullable EncodedRow row, String reason) {
    public String place() {
      return file.source().name() + ", line " + fields.line();
    }
  }

  public RowPass(TablePlan plan, Function<TextSource, byte[]> idSecrets, int share, int shares) {
    this(plan, plan.columns().size(), idSecrets, share, shares);
  }

  /** A pass over all shares that is not for writing, and encodes only the first columns. */
  public RowPass(TablePlan plan, int width) {
    this(plan, width, TextSource::digest, 0, 1);
  }

  private RowPass(
      TablePlan plan, int width, Function<TextSource, byte[]> idSecrets, int share, int shares) {
    this.plan = plan;
    this.width = width;
    this.idSecrets = idSecrets;
    this.share = share;
    this.shares = shares;
    inputs = plan.inputs().iterator();
    lots =
        shares > 1 && inputs.hasNext()
            ? lots(idSecrets.apply(plan.inputs().get(0).file().source()))
            : null;
  }

  /** One pseudorandom function for all files, under another key than any file's ids. */
  private static RowIds lots(byte[] idSecret) {
    MessageDigest hash = Primitives.sha256();
    hash.update("shares".getBytes(UTF_8));
    return new RowIds(hash.digest(idSecret));
  }

  /** The next item, whose fields are valid until the next call, or null at the end. */
  public @Nullable Item next() {
    while (reading != null || inputs.hasNext()) {
      if (reading == null) {
        reading = open(inputs.next());
      }
      Fields fields = reading.records().next();
      if (fields == null) {
        close();
        continue;
      }
      Item item = encode(reading, fields, position++);
      if (isInShare(item)) {
        return item;
      }
    }
    return null;
  }

  private boolean isInShare(Item item) {
    if (lots == null) {
      return true;
    }
    EncodedRow row = item.row();
    long lot = row == null ? item.number() : lots.of(row.partitionHash).getLong(Long.BYTES);
    return Math.floorMod(lot, shares) == share;
  }

  private OpenFile open(InputFile input) {
    RowIds ids = plan.generatesKey() ? new RowIds(idSecrets.apply(input.file().source())) : null;
    return new OpenFile(input.file(), input.file().rows(), new RowEncoder(plan, width, input, ids));
  }

  private static Item encode(OpenFile reading, Fields fields, long number) {
    String problem = fields.problem();
    if (problem != null) {
      return new Item(reading.file(), fields, number, null, problem);
    }
    try {
      return new Item(reading.file(), fields, number, reading.encoder().encode(fields), "");
    } catch (InvalidValueException e) {
      return new Item(reading.file(), fields, number, null, String.valueOf(e.getMessage()));
    }
  }

  @Override
  public void close() {
    if (reading != null) {
      reading.records().close();
      reading = null;
    }
  }
}
