package io.blindsum.cli.internal.commands;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.cli.ConfigOptions;
import io.blindsum.cli.Streams;
import io.blindsum.cli.internal.Passphrases;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.core.keys.Passphrase;
import io.blindsum.internal.check.KeyringCheck;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.policy.Policy;
import io.blindsum.policy.TablePolicy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A mixin for the commands that give a part of the keyring a file and a passphrase of its own. */
final class KeyringExport {
  @Mixin ConfigOptions config = new ConfigOptions();
  @Mixin private Streams streams = new Streams();
  @Mixin private NewPassphrase newPassphrase = new NewPassphrase();

  @Parameters(paramLabel = "FILE", description = "The keyring file to create.")
  private Path file = Path.of("");

  /** The encrypted columns of the table that {@code --table} names. */
  Map<CqlIdentifier, List<ColumnSpec>> columnsOf(String name) {
    QualifiedName named =
        QualifiedName.parse(name)
            .orElseThrow(
                () -> streams.usageError("--table takes KEYSPACE.TABLE, not '" + name + "'."));
    TablePolicy table =
        config
            .policy()
            .table(named.keyspace(), named.table())
            .orElseThrow(
                () -> new BlindsumException("The policy has no encrypted table " + name + "."));
    return columnsOf(table, named.keyspace());
  }

  /** Under dual-write, a column may be encrypted in one way for each of the two tables. */
  static Map<CqlIdentifier, List<ColumnSpec>> columnsOf(TablePolicy entry, CqlIdentifier keyspace) {
    Map<CqlIdentifier, List<ColumnSpec>> columns = new LinkedHashMap<>();
    for (TablePolicy table : entry.tablesInUse()) {
      table
          .columns()
          .forEach(
              (name, column) ->
                  columns
                      .computeIfAbsent(name, key -> new ArrayList<>())
                      .add(column.spec(keyspace, entry.table(), name)));
    }
    return columns;
  }

  /** Writes the file, and says what it holds. */
  void create(Keyring keyring, List<ColumnSpec> columns) {
    String kind = keyring.isReader() ? "reader" : "writer";
    KeyringFile.create(file, keyring, ownWrapper(kind));
    streams
        .out()
        .printf(
            "Created the %s keyring %s with key %s, for:%n",
            kind, file, KeyringCheck.versions(keyring));
    columns.stream()
        .map(ColumnSpec::context)
        .distinct()
        .forEach(context -> streams.out().println("  " + context));
  }

  /**
   * A holder who knew the full keyring's passphrase would need only copies of files to read all.
   */
  private KeyWrapper ownWrapper(String kind) {
    KeyWrapper wrapper = newPassphrase.wrapper(streams);
    Policy policy = config.policy();
    Optional<char[]> given = Passphrases.given(policy);
    if (given.isPresent() || policy.keyWrapperUri().isEmpty()) {
      // What is given may be the password of a key store, which is not asked here.
      KeyWrapper existing = given.map(Passphrase::wrapper).orElseGet(config::keyWrapper);
      if (undoes(existing, wrapper)) {
        throw new BlindsumException(
            "A " + kind + " keyring needs another passphrase than the full keyring's.");
      }
    }
    return wrapper;
  }

  private static boolean undoes(KeyWrapper one, KeyWrapper other) {
    try {
      one.unwrap(other.wrap(new byte[Primitives.KEY_LENGTH]));
      return true;
    } catch (BlindsumException different) {
      return false;
    }
  }
}
