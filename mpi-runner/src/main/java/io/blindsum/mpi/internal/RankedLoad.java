package io.blindsum.mpi.internal;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.cli.ConnectionOptions;
import io.blindsum.cli.ExitStatus;
import io.blindsum.cli.internal.commands.LoadCommand;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringSource;
import io.blindsum.loader.LoadListener;
import io.blindsum.loader.LoadOptions;
import io.blindsum.loader.LoadSummary;
import io.blindsum.loader.Loader;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code blindsum mpi load}: the root creates the table, and then each rank writes its share. */
@Command(
    name = "load",
    description = "Load files across ranks. Every rank must see the same files and config.",
    footer = {"%nExample:", "  blindsum mpi --ranks 10 load staff.csv --table hr.staff --key id"})
final class RankedLoad extends LoadCommand {
  @Mixin private MpiJobOptions job = new MpiJobOptions();
  @Spec private CommandSpec spec = CommandSpec.create();

  /** Stays null if the table is plain. */
  private @Nullable Keyring keyring;

  @Override
  protected int load(LoadOptions options, ConnectionOptions connection, LoadListener progress) {
    requireFiles("Ranks cannot share standard input. Save it in a file first.");
    return job.run(world -> loadShare(world, options, connection, progress));
  }

  private int loadShare(
      MpiWorld world, LoadOptions options, ConnectionOptions connection, LoadListener progress) {
    world.together(() -> !world.isRoot() || createTable(options, connection));
    Listener listener =
        new Listener(
            world.isRoot() ? progress : LoadListener.SILENT, rows -> requireSameInput(world, rows));
    LoadSummary own =
        new Loader(options.withShare(world.rank(), world.size()), listener)
            .loadFollowing(
                connection::openPlain, connection.configFile(), () -> openKeyring(connection));
    return world.gather(LoadSummaryCodec.encode(own)).stream()
        .map(LoadSummaryCodec::decode)
        .reduce(LoadSummary::plus)
        .map(all -> report(requireComplete(all, listener.rows)))
        .orElse(ExitStatus.DONE);
  }

  private KeyringSource openKeyring(ConnectionOptions connection) {
    KeyringSource source = connection.openKeyringSource();
    keyring = source.get();
    return source;
  }

  /** Ranks that differ in these would deal the rows differently, even if their counts added up. */
  private void requireSameInput(MpiWorld world, long rows) {
    List<String> files = spec.positionalParameters().get(0).getValue();
    world.requireSame(
        rows + " " + InputDigests.fingerprint(files, keyring),
        "Its files or its keyring differ from those of rank 0.");
  }

  private static boolean createTable(LoadOptions options, ConnectionOptions connection) {
    try (CqlSession plain = connection.openPlain()) {
      new Loader(options, LoadListener.SILENT).createTable(plain, connection.configFile());
    }
    return true;
  }

  private static LoadSummary requireComplete(LoadSummary all, long rows) {
    long handled = all.written() + all.resumed() + all.rejected();
    if (handled != rows) {
      throw new BlindsumException(
          "The ranks handled %,d rows of %,d, so their files differ.".formatted(handled, rows));
    }
    return all;
  }

  /** Learns how many rows the files have from the first report, which precedes the first write. */
  private static final class Listener implements LoadListener {
    private final LoadListener shown;
    private final LongConsumer beforeWriting;
    private long rows = -1;

    Listener(LoadListener shown, LongConsumer beforeWriting) {
      this.shown = shown;
      this.beforeWriting = beforeWriting;
    }

    @Override
    public void note(String message) {
      shown.note(message);
    }

    @Override
    public void progress(long done, long total) {
      if (rows < 0) {
        rows = total;
        beforeWriting.accept(total);
      }
      shown.progress(done, total);
    }
  }
}
