package io.blindsum.loader;

import static io.blindsum.loader.FileFormat.require;

import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.loader.internal.infer.PerColumn;
import io.blindsum.loader.internal.read.TextSource;
import io.blindsum.loader.internal.table.LoadKey;
import io.blindsum.loader.internal.table.TableOptions;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What to load, and where to. Null restores a default, and a column named {@code *} stands for all
 * that are not named. A wrong argument is a {@link io.blindsum.core.BlindsumException}. Not
 * thread-safe.
 */
public final class LoadOptions {
  final QualifiedName table;
  final List<Function<@Nullable Charset, TextSource>> sources = new ArrayList<>();
  final List<Path> files = new ArrayList<>();
  FileFormat format = new FileFormat();
  @Nullable Path rejects;
  long maxErrors = Long.MAX_VALUE;
  @Nullable Integer concurrency;
  boolean restart;
  boolean laterWins;
  int share;
  int shares = 1;

  private final Map<String, DataType> types = new HashMap<>();
  private final Map<String, Integer> scales = new HashMap<>();
  private @Nullable LoadKey key;
  private @Nullable List<String> encrypted;
  private @Nullable String scheme;
  private @Nullable String encoder;
  private @Nullable Integer replication;

  /** Starts a load into {@code keyspace.table}. */
  public LoadOptions(String table) {
    this.table = QualifiedName.require(table);
  }

  /** Adds a file. All files must have the same columns, in any order. */
  public LoadOptions withFile(Path file) {
    files.add(file);
    sources.add(charset -> TextSource.of(file, charset));
    return this;
  }

  /** Adds a stream, which the load reads to its end and closes. The name is for messages. */
  public LoadOptions withStream(String name, InputStream stream) {
    sources.add(charset -> TextSource.of(name, stream, charset));
    return this;
  }

  public LoadOptions withFormat(FileFormat format) {
    this.format = format;
    return this;
  }

  /** Sets the primary key, as {@code a,b} or {@code (a,b),c}. By default one is generated. */
  public LoadOptions withKey(@Nullable String columns) {
    key = columns == null ? null : LoadKey.parse(columns);
    return this;
  }

  /** Sets the columns to encrypt: none for a plain table, and by default all but the key. */
  public LoadOptions withEncrypted(@Nullable List<String> columns) {
    encrypted = columns == null ? null : List.copyOf(columns);
    return this;
  }

  /** Sets the scheme of the encrypted numbers. */
  public LoadOptions withScheme(@Nullable String scheme) {
    this.scheme = scheme;
    return this;
  }

  /** Sets the encoder of the encrypted numbers. */
  public LoadOptions withEncoder(@Nullable String encoder) {
    this.encoder = encoder;
    return this;
  }

  /** Gives a column this CQL type in place of the inferred one. */
  public LoadOptions withType(String column, String cqlType) {
    types.put(column, CqlTypes.parse(cqlType));
    return this;
  }

  /** Sets how many decimal places of an encrypted number are summed. */
  public LoadOptions withScale(String column, int scale) {
    require(scale >= 0, "A scale must be 0 or more");
    scales.put(column, scale);
    return this;
  }

  /** Sets the replicas of a new keyspace in each data centre. The default is up to three. */
  public LoadOptions withReplication(@Nullable Integer replicas) {
    require(replicas == null || replicas >= 1, "The replication must be 1 or more");
    replication = replicas;
    return this;
  }

  /** Sets the file for rejected rows. By default it is a new one beside the config. */
  public LoadOptions withRejects(@Nullable Path file) {
    rejects = file;
    return this;
  }

  /** Makes the load fail once more rows than this are rejected. */
  public LoadOptions withMaxErrors(long rows) {
    require(rows >= 0, "The most errors must be 0 or more");
    maxErrors = rows;
    return this;
  }

  /**
   * Sets the most batches in flight. The default is 8 for each node, up to 64, and at least 32 over
   * all shares.
   */
  public LoadOptions withConcurrency(@Nullable Integer batches) {
    require(
        batches == null || (batches >= 1 && batches <= 1024), "The concurrency must be 1 to 1024");
    concurrency = batches;
    return this;
  }

  /** Whether of two different rows with one key the later is kept. By default the load stops. */
  public LoadOptions withLaterWins(boolean laterWins) {
    this.laterWins = laterWins;
    return this;
  }

  /** Whether to ignore a checkpoint and write every row. */
  public LoadOptions withRestart(boolean restart) {
    this.restart = restart;
    return this;
  }

  /**
   * Writes only share {@code index}, from 0, of {@code count}. Every share reads all the files, and
   * rows with one key fall in one share. Have one share {@linkplain Loader#createTable create the
   * table} before the others open, and {@linkplain LoadSummary#plus add up} their summaries.
   */
  public LoadOptions withShare(int index, int count) {
    require(index >= 0 && index < count, "A share's index must be from 0 to below the count");
    share = index;
    shares = count;
    return this;
  }

  TableOptions tableOptions() {
    return new TableOptions(
        table.keyspace(),
        table.table(),
        key,
        encrypted,
        scheme,
        encoder,
        new PerColumn<>(types),
        new PerColumn<>(scales),
        replication);
  }
}
