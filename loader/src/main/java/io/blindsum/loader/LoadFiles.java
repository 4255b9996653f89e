package io.blindsum.loader;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Primitives;
import io.blindsum.loader.internal.infer.ColumnFormat;
import io.blindsum.loader.internal.infer.ValueOptions;
import io.blindsum.loader.internal.table.InputFile;
import io.blindsum.loader.internal.table.LoadColumn;
import io.blindsum.loader.internal.table.TablePlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.StringJoiner;

/** Names the files that a load leaves beside its config. */
final class LoadFiles {
  private LoadFiles() {}

  /** The name changes with anything that would change what a record becomes, or where it goes. */
  static Path checkpoint(Path config, LoadOptions options, TablePlan plan, TableMetadata table) {
    ValueOptions values = plan.valueOptions();
    StringJoiner identity = new StringJoiner("\n");
    identity.add(table.getId() + " " + options.share + "/" + options.shares);
    identity.add(options.format.readOptions().toString());
    identity.add(
        "%s %s %s %s"
            .formatted(
                values.nulls(), values.firstYear(), values.zone(), values.unescapeFormulas()));
    for (LoadColumn column : plan.columns()) {
      ColumnFormat format = column.spelling();
      identity.add(column.name() + " " + column.type().asCql(true, true) + " " + column.policy());
      identity.add(format.decimalComma() + " " + format.dayFirst() + " " + format.timeFormat());
    }
    MessageDigest hash = Primitives.sha256();
    hash.update(identity.toString().getBytes(UTF_8));
    for (InputFile input : plan.inputs()) {
      hash.update(input.file().source().digest());
    }
    String id = HexFormat.of().formatHex(hash.digest(), 0, 12);
    return config.resolveSibling("." + stem(options) + "." + id + ".checkpoint");
  }

  /** A default name never replaces the rejects of an earlier load. */
  static Path rejects(Path config, LoadOptions options) {
    String share = options.shares > 1 ? ".share-" + options.share : "";
    if (options.rejects != null) {
      Path named = options.rejects.resolveSibling(options.rejects.getFileName() + share);
      requireOther(named, config);
      options.files.forEach(file -> requireOther(named, file));
      return named;
    }
    Path path = config.resolveSibling(stem(options) + share + ".rejects.csv");
    for (int copy = 2; Files.exists(path); copy++) {
      path = config.resolveSibling(stem(options) + share + ".rejects." + copy + ".csv");
    }
    return path;
  }

  private static void requireOther(Path rejects, Path file) {
    try {
      if (Files.exists(rejects) && Files.exists(file) && Files.isSameFile(rejects, file)) {
        throw new BlindsumException("--rejects would overwrite " + file + ". Name another file");
      }
    } catch (IOException e) {
      throw new BlindsumException("Cannot use " + rejects + " for rejected rows: " + e, e);
    }
  }

  private static String stem(LoadOptions options) {
    return options.table.keyspace().asInternal() + "." + options.table.table().asInternal();
  }
}
