package io.blindsum.policy;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigResolveOptions;
import com.typesafe.config.ConfigSyntax;
import com.typesafe.config.ConfigUtil;
import com.typesafe.config.ConfigValue;
import io.blindsum.core.BlindsumException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns HOCON into calls on the builders, which hold the rules. No key is ever ignored. */
final class PolicyReader {
  private static final List<String> KEYS =
      List.of(
          "keyring",
          "keyring-id",
          "key-wrapper",
          "passphrase-file",
          "plain-tables",
          "aggregation",
          "tables");
  private static final ConfigParseOptions OPTIONS =
      ConfigParseOptions.defaults().setSyntax(ConfigSyntax.CONF).setAllowMissing(false);

  private PolicyReader() {}

  static Policy load(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new BlindsumException(
          "The policy file " + file + " does not exist. `blindsum keygen` creates one");
    }
    Path absolute = file.toAbsolutePath();
    return PolicyKeys.at(
        file.toString(),
        () -> read(() -> ConfigFactory.parseFile(absolute.toFile(), OPTIONS), absolute));
  }

  static Policy parse(String hocon) {
    return read(() -> ConfigFactory.parseString(hocon, OPTIONS), null);
  }

  private static Policy read(Supplier<Config> source, @Nullable Path file) {
    try {
      // The driver's section may refer to defaults that only the driver can resolve.
      Config root = source.get().resolve(ConfigResolveOptions.defaults().setAllowUnresolved(true));
      for (String key : KEYS) {
        if (root.root().containsKey(key)) {
          throw new BlindsumException(key + " is outside the blindsum { } section");
        }
      }
      if (!root.root().containsKey("blindsum")) {
        throw new BlindsumException("there is no blindsum { } section");
      }
      return readSection(root.getConfig("blindsum").resolve(), file);
    } catch (ConfigException e) {
      throw new BlindsumException(String.valueOf(e.getMessage()));
    }
  }

  private static Policy readSection(Config section, @Nullable Path file) {
    PolicyBuilder policy = Policy.builder().withConfig(file);
    Path directory = file == null ? Path.of("") : file.resolveSibling("");
    for (String key : keysInOrder(section.root())) {
      switch (key) {
        case "keyring" -> policy.withKeyringFile(directory.resolve(section.getString(key)));
        case "keyring-id" -> policy.withKeyringId(section.getString(key));
        case "key-wrapper" -> policy.withKeyWrapper(section.getString(key));
        case "passphrase-file" ->
            policy.withPassphraseFile(directory.resolve(section.getString(key)));
        case "plain-tables" -> section.getStringList(key).forEach(policy::withPlainTables);
        case "aggregation" -> policy.withAggregation(Aggregation.parse(section.getString(key)));
        case "tables" -> readTables(section.getConfig(key), policy);
        default ->
            throw new BlindsumException(
                "blindsum." + key + " is not a key; the keys are " + String.join(", ", KEYS));
      }
    }
    return policy.build();
  }

  private static void readTables(Config tables, PolicyBuilder policy) {
    Set<String> seen = new HashSet<>();
    for (String table : keysInOrder(tables.root())) {
      if (!seen.add(policy.declare(table))) {
        throw new BlindsumException(PolicyKeys.tableKey(table) + ": the table is given twice");
      }
      Config entries = tables.getConfig(ConfigUtil.joinPath(table));
      for (String key : keysInOrder(entries.root())) {
        readTableEntry(table, entries, key, policy);
      }
    }
  }

  private static void readTableEntry(
      String table, Config entries, String key, PolicyBuilder policy) {
    String path = PolicyKeys.columnKey(table, key);
    ConfigValue value = requireNonNull(entries.root().get(key));
    if (key.equals("stored-as")) {
      policy.withStoredAs(table, entries.getString(key));
    } else if (key.equals("plain-columns")) {
      policy.withPlainColumns(table, entries.getStringList(key).toArray(String[]::new));
    } else if (key.equals("context-table")) {
      policy.withContextTable(table, entries.getString(key));
    } else if (key.equals("migration")) {
      // Reserved even as a block: HOCON would let the setting silently replace such a column.
      switch (String.valueOf(value.unwrapped())) {
        case "dual-write" -> policy.withDualWrite(table);
        case "read-new" -> policy.withReadNew(table);
        default ->
            throw new BlindsumException(
                path
                    + " must be dual-write or read-new. For a column of that name, write MIGRATION { ... }");
      }
    } else if (key.equals("migrate-from")) {
      policy.withMigrateFrom(table, readOldEntry(table, entries.getConfig(key)));
    } else if (value instanceof ConfigObject column) {
      policy.withColumn(table, key, PolicyKeys.at(path, () -> readColumn(column.toConfig())));
    } else {
      throw new BlindsumException(
          "%s must be a column, such as %s { type = int }, or one of plain-columns, context-table, stored-as, migration and migrate-from"
              .formatted(path, key));
    }
  }

  /** Reads {@code migrate-from} as a policy with that one entry. */
  private static Policy readOldEntry(String table, Config entries) {
    String entry = PolicyKeys.tableKey(table);
    String block = entry + ".migrate-from";
    if (entries.root().isEmpty()) {
      throw new BlindsumException(block + " is empty. Leave it out if the old table is plain");
    } else if (entries.root().containsKey("migration")
        || entries.root().containsKey("migrate-from")) {
      throw new BlindsumException(
          block
              + " takes neither migration nor migrate-from. Finish one migration before the next");
    }
    PolicyBuilder before = Policy.builder();
    try {
      keysInOrder(entries.root()).forEach(key -> readTableEntry(table, entries, key, before));
      return before.build();
    } catch (BlindsumException e) {
      throw new BlindsumException(String.valueOf(e.getMessage()).replace(entry, block), e);
    }
  }

  private static ColumnPolicy readColumn(Config column) {
    if (!column.hasPath("type")) {
      throw new BlindsumException("type is missing: give the CQL type that the application sees");
    }
    ColumnPolicyBuilder policy = ColumnPolicy.builder(column.getString("type"));
    for (String key : keysInOrder(column.withoutPath("type").root())) {
      switch (key) {
        case "scheme" -> policy.withScheme(column.getString(key));
        case "encoder" -> policy.withEncoder(column.getString(key));
        case "scale" -> policy.withScale(wholeNumber(column, key));
        case "equality" -> policy.withEquality(column.getBoolean(key));
        case "unordered" -> policy.withUnordered(column.getBoolean(key));
        case "key-version" -> policy.withKeyVersion(wholeNumber(column, key));
        case "context" -> policy.withContext(column.getString(key));
        default -> policy.withOption(key, column.getString(ConfigUtil.joinPath(key)));
      }
    }
    return policy.build();
  }

  /** Unlike {@link Config#getInt}, refuses 2.5. */
  private static int wholeNumber(Config column, String key) {
    String text = column.getString(key);
    if (!text.matches("-?\\d{1,9}")) {
      throw new BlindsumException(key + " must be a whole number, not '" + text + "'");
    }
    return Integer.parseInt(text);
  }

  private static List<String> keysInOrder(ConfigObject object) {
    List<String> keys = new ArrayList<>(object.keySet());
    keys.sort(
        Comparator.<String>comparingInt(
                key -> requireNonNull(object.get(key)).origin().lineNumber())
            .thenComparing(Comparator.naturalOrder()));
    return keys;
  }
}
