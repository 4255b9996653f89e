package io.blindsum.loader;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.metadata.Metadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import io.blindsum.EncryptedSession;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringSource;
import io.blindsum.internal.check.KeyringCheck;
import io.blindsum.internal.plan.TableRecord;
import io.blindsum.loader.internal.read.ReadOptions;
import io.blindsum.loader.internal.read.TableFile;
import io.blindsum.loader.internal.read.TextSource;
import io.blindsum.loader.internal.table.LoadPlanner;
import io.blindsum.loader.internal.table.RepeatFinder;
import io.blindsum.loader.internal.table.TableAgreement;
import io.blindsum.loader.internal.table.TableCreator;
import io.blindsum.loader.internal.table.TableOptions;
import io.blindsum.loader.internal.table.TablePlan;
import io.blindsum.loader.internal.table.TargetTable;
import io.blindsum.loader.internal.write.LoadCheckpoint;
import io.blindsum.loader.internal.write.RepeatedKeys;
import io.blindsum.policy.Policy;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Loads CSV and JSON Lines files into a table, encrypting as the policy says.
 *
 * <pre>{@code
 * LoadOptions options = new LoadOptions("hr.staff").withFile(Path.of("staff.csv")).withKey("id");
 * LoadSummary summary = new Loader(options, listener).load(sessionBuilder::build, config, () -> keyring);
 * }</pre>
 *
 * <p>The files are read whole before anything is created or written. A load that is stopped, even
 * by a kill, goes on from a checkpoint when it is run again. Failures are {@link
 * BlindsumException}s or the driver's own. Each method reads the input afresh, so a stream serves
 * one call. Not thread-safe.
 */
public final class Loader {
  private final LoadOptions options;
  private final LoadListener listener;

  public Loader(LoadOptions options, LoadListener listener) {
    FileFormat.require(!options.sources.isEmpty(), "There is no file to load");
    this.options = options;
    this.listener = listener;
  }

  /**
   * Describes the schema, the policy, the expected size and the bad rows, and changes nothing.
   *
   * @param metadata the server's schema, or null to take the table as new
   */
  public String preview(Policy policy, @Nullable Metadata metadata) {
    try (Sources sources = new Sources()) {
      TablePlan plan = plan(sources.open(), policy, metadata);
      long repeated = findRepeats(plan).count();
      return plan.describe()
          + "Rows that would be rejected: %,d. Repeated keys: %,d.\n"
              .formatted(LoadRun.countRejects(plan, listener), repeated);
    }
  }

  /** Does what {@link #load} does before its first row, and no more. It leaves the session open. */
  public void createTable(CqlSession plain, Path config) {
    try (Sources sources = new Sources()) {
      Policy policy = Policy.load(config);
      // Without keyring-id, the record is left to the load, which opens the keyring.
      TableRecord empty =
          policy
              .keyringId()
              .map(id -> new TableRecord(id, Set.of(), Set.of(), Map.of()))
              .orElse(null);
      TablePlan plan = plan(sources.open(), policy, plain.getMetadata());
      findRepeats(plan);
      TableCreator.create(plan, plain, config, empty, listener::note);
    }
  }

  /**
   * Creates the table and its entry in the config if they are missing, and writes the rows.
   *
   * @param connect opens the driver's own session, which the load closes
   * @param keyring is called only if the table has encrypted columns
   */
  public LoadSummary load(Supplier<CqlSession> connect, Path config, Supplier<Keyring> keyring) {
    return loadFollowing(connect, config, () -> KeyringSource.fixed(keyring.get()));
  }

  /** The same for a load that follows the changes of its keyring, as a session does. */
  public LoadSummary loadFollowing(
      Supplier<CqlSession> connect, Path config, Supplier<KeyringSource> keyring) {
    Policy policy = Policy.load(config);
    Path rejects = LoadFiles.rejects(config, options);
    try (Sources sources = new Sources()) {
      List<TableFile> files = sources.open();
      try (CqlSession plain = connect.get()) {
        TablePlan plan = plan(files, policy, plain.getMetadata());
        RepeatedKeys repeats = findRepeats(plan);
        listener.note(plan.describeSize());
        KeyringSource source = plan.isEncrypted() ? keyring.get() : null;
        Keyring keys = source == null ? null : source.get();
        TableMetadata table = prepareTable(plan, plain, config, keys);
        LoadCheckpoint checkpoint =
            new LoadCheckpoint(LoadFiles.checkpoint(config, options, plan, table), listener::note);
        if (options.restart) {
          checkpoint.delete();
        }
        int nodes = plain.getMetadata().getNodes().size();
        LoadRun.WriteSettings settings =
            new LoadRun.WriteSettings(
                options.share,
                options.shares,
                Objects.requireNonNullElse(options.concurrency, usualConcurrency(nodes)),
                options.maxErrors,
                rejects,
                plan.target().table() == null,
                repeats,
                idSecrets(keys));
        try (CqlSession session =
            source == null ? plain : EncryptedSession.wrap(plain, Policy.load(config), source)) {
          return new LoadRun(session, plan, settings, checkpoint, listener).run();
        }
      }
    }
  }

  /** Creates the table if it is missing, and sees to its record. */
  private TableMetadata prepareTable(
      TablePlan plan, CqlSession plain, Path config, @Nullable Keyring keys) {
    if (keys == null) {
      TableMetadata table = TableCreator.create(plan, plain, config, null, listener::note);
      TableAgreement.requirePlain(plan, plain, Policy.load(config));
      return table;
    }
    if (keys.isReader()) {
      throw new BlindsumException(
          "A reader keyring cannot load: use the full keyring, or a writer keyring");
    }
    KeyringCheck.require(Policy.load(config), keys);
    TableMetadata table =
        TableCreator.create(plan, plain, config, TableRecord.of(keys), listener::note);
    if (options.share == 0 && plan.target().table() != null) {
      TableAgreement.completeRecord(plan, plain, Policy.load(config), keys, listener::note);
    }
    return table;
  }

  /** Fewer than 32 batches in all do not bridge a pause on either side, and leave cores idle. */
  private int usualConcurrency(int nodes) {
    int leastPerShare = (32 + options.shares - 1) / options.shares;
    return Math.max(leastPerShare, Math.min(8 * nodes, 64));
  }

  private RepeatedKeys findRepeats(TablePlan plan) {
    return RepeatedKeys.find(plan, options.laterWins, RepeatFinder.usualMemory(), listener::note);
  }

  private TablePlan plan(List<TableFile> files, Policy policy, @Nullable Metadata metadata) {
    TableOptions table = options.tableOptions();
    TargetTable target = new TargetTable(table, policy, metadata);
    return new LoadPlanner(files, target, table, options.format.valueOptions(), listener::note)
        .plan();
  }

  /**
   * Ids depend on the keyring, so that the server cannot test a guess at the file against them. A
   * plain table has nothing to hide, and needs no keyring.
   */
  private Function<TextSource, byte[]> idSecrets(@Nullable Keyring keys) {
    String purpose = "row ids of " + options.table;
    return keys == null ? TextSource::digest : source -> keys.fingerprint(purpose, source.digest());
  }

  /** The inputs of one call. */
  private final class Sources implements AutoCloseable {
    private final List<TextSource> opened = new ArrayList<>();

    List<TableFile> open() {
      ReadOptions read = options.format.readOptions();
      List<TableFile> files = new ArrayList<>();
      for (Function<@Nullable Charset, TextSource> opener : options.sources) {
        TextSource source = opener.apply(read.encoding());
        boolean repeat = opened.stream().anyMatch(s -> Arrays.equals(s.digest(), source.digest()));
        opened.add(source);
        if (repeat) {
          listener.note(source.name() + " is skipped, as an earlier file has the same content.");
        } else {
          TableFile file = TableFile.of(source, read);
          listener.note("Reading " + source.name() + ": " + file.describe() + ".");
          files.add(file);
        }
      }
      return files;
    }

    @Override
    public void close() {
      opened.forEach(TextSource::close);
    }
  }
}
