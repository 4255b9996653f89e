package io.blindsum.mpi;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.cli.ConnectionOptions;
import io.blindsum.cli.ExitStatus;
import io.blindsum.cli.load.LoadCommand;
import io.blindsum.core.BlindsumException;
import io.blindsum.loader.LoadListener;
import io.blindsum.loader.LoadOptions;
import io.blindsum.loader.LoadSummary;
import io.blindsum.loader.Loader;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code blindsum mpi load}: the root creates the table, and then each rank writes its share. */
@Command(
    name = "load",
    description = "Load files across ranks. Every rank must see the same files and config.",
    footer = {"%nExample:", "  blindsum mpi --ranks 10 load staff.csv --table hr.staff --key id"})
final class RankedLoad extends LoadCommand {
  @Mixin private Job job = new Job();

  @Override
  protected int load(LoadOptions options, ConnectionOptions connection, LoadListener progress) {
    requireFiles("Ranks cannot share standard input. Save it in a file first.");
    return job.run(world -> loadShare(world, options, connection, progress));
  }

  private int loadShare(
      World world, LoadOptions options, ConnectionOptions connection, LoadListener progress) {
    world.together(() -> !world.isRoot() || createTable(options, connection));
    Listener listener = new Listener(world.isRoot() ? progress : LoadListener.SILENT);
    LoadSummary own =
        new Loader(options.withShare(world.rank(), world.size()), listener)
            .load(connection::openPlain, connection.configFile(), connection::keyring);
    world.requireSame(
        Long.toString(listener.rows), "Its files have other rows than those of rank 0.");
    return world.gather(Summaries.encode(own)).stream()
        .map(Summaries::decode)
        .reduce(LoadSummary::plus)
        .map(all -> report(requireComplete(all, listener.rows)))
        .orElse(ExitStatus.DONE);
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

  /** Learns how many rows the files have. */
  private static final class Listener implements LoadListener {
    private final LoadListener shown;
    private long rows;

    Listener(LoadListener shown) {
      this.shown = shown;
    }

    @Override
    public void note(String message) {
      shown.note(message);
    }

    @Override
    public void progress(long done, long total) {
      rows = total;
      shown.progress(done, total);
    }
  }
}
