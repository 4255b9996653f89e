package io.blindsum.policy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.core.keys.KeyringSource;
import io.blindsum.internal.cql.SystemKeyspaces;
import io.blindsum.internal.driver.version.DriverVersion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Says which tables have encrypted columns and which are plain. A session refuses a table that is
 * neither, so that a slip in a name cannot store plaintext.
 *
 * <p>Immutable and thread-safe. Every mistake that can be found without a server is reported when
 * the policy is loaded or built, as a {@link BlindsumException} that names the key.
 */
public final class Policy {
  private final List<TablePolicy> tables;
  private final Map<CqlIdentifier, List<TablePolicy>> tablesByName = new HashMap<>();
  private final List<TablePolicy> entries;
  private final List<TablePattern> plainTables;
  private final Aggregation aggregation;
  private final KeySource keys;

  Policy(
      List<TablePolicy> entries,
      List<TablePattern> plainTables,
      Aggregation aggregation,
      KeySource keys) {
    this.entries = List.copyOf(entries);
    this.tables = entries.stream().filter(entry -> !entry.columns().isEmpty()).toList();
    this.plainTables = List.copyOf(plainTables);
    this.aggregation = aggregation;
    this.keys = keys;
    for (TablePolicy table : tables) {
      tablesByName.computeIfAbsent(table.table(), name -> new ArrayList<>()).add(table);
    }
  }

  /** Reads the {@code blindsum} section of a HOCON file. Paths in it are relative to the file. */
  public static Policy load(Path file) {
    DriverVersion.require();
    return PolicyReader.load(file);
  }

  /** Reads the {@code blindsum} section of HOCON text. Paths are relative to the process. */
  public static Policy parse(String hocon) {
    DriverVersion.require();
    return PolicyReader.parse(hocon);
  }

  /** Starts a policy with no tables. */
  public static PolicyBuilder builder() {
    DriverVersion.require();
    return new PolicyBuilder();
  }

  /** Where aggregates run, unless a statement's execution profile says otherwise. */
  public Aggregation aggregation() {
    return aggregation;
  }

  /** Returns a copy with another aggregation mode. */
  public Policy withAggregation(Aggregation mode) {
    return new Policy(entries, plainTables, mode, keys);
  }

  /** Every table that has encrypted columns. */
  public List<TablePolicy> tables() {
    return tables;
  }

  /** Finds a table's encrypted columns. An entry for its keyspace wins over one for {@code *}. */
  public Optional<TablePolicy> table(CqlIdentifier keyspace, CqlIdentifier table) {
    TablePolicy inAnyKeyspace = null;
    for (TablePolicy candidate : tablesByName.getOrDefault(table, List.of())) {
      if (candidate.keyspace().isEmpty()) {
        inAnyKeyspace = candidate;
      } else if (candidate.keyspace().get().equals(keyspace)) {
        return Optional.of(candidate);
      }
    }
    return SystemKeyspaces.contains(keyspace)
        ? Optional.empty()
        : Optional.ofNullable(inAnyKeyspace);
  }

  /**
   * Whether statements on a table pass through untouched. No pattern makes a protected table plain,
   * nor a table that one is stored as or migrated from.
   */
  public boolean isPlain(CqlIdentifier keyspace, CqlIdentifier table) {
    if (SystemKeyspaces.contains(keyspace)) {
      return true;
    }
    return !holdsCells(keyspace, table)
        && (plainTables.stream().anyMatch(pattern -> pattern.matches(keyspace, table))
            || plainColumns(keyspace, table).isPresent());
  }

  /**
   * The columns that a table's {@code plain-columns} lists, whether or not others are encrypted.
   */
  public Optional<Set<CqlIdentifier>> plainColumns(CqlIdentifier keyspace, CqlIdentifier table) {
    return entry(keyspace, table).flatMap(TablePolicy::plainColumns);
  }

  /** A table's entry, even if it only lists plain columns. */
  Optional<TablePolicy> entry(CqlIdentifier keyspace, CqlIdentifier table) {
    return entries.stream()
        .filter(entry -> entry.table().equals(table))
        .filter(entry -> entry.keyspace().orElse(keyspace).equals(keyspace))
        .min(Comparator.comparing(entry -> entry.keyspace().isEmpty()));
  }

  boolean holdsCells(CqlIdentifier keyspace, CqlIdentifier table) {
    for (TablePolicy candidate : tables) {
      if (candidate.keyspace().orElse(keyspace).equals(keyspace)
          && (candidate.table().equals(table)
              || candidate.describedTables().stream()
                  .anyMatch(each -> each.storedName().equals(table)))) {
        return true;
      }
    }
    return false;
  }

  /** The file that {@code keyring} names. */
  public Optional<Path> keyringFile() {
    return Optional.ofNullable(keys.keyring());
  }

  /** The id that {@code keyring-id} demands. */
  public Optional<String> keyringId() {
    return Optional.ofNullable(keys.id());
  }

  /**
   * Finds the keyring's passphrase: {@code BLINDSUM_PASSPHRASE} in {@code environment}, or else the
   * text of {@code passphrase-file} without its final line break. The caller may wipe the array.
   */
  public Optional<char[]> passphrase(Map<String, String> environment) {
    return keys.passphrase(environment);
  }

  /** The URI that {@code key-wrapper} gives. Without one, a passphrase seals the keyring. */
  public Optional<String> keyWrapperUri() {
    return Optional.ofNullable(keys.wrapperUri());
  }

  /**
   * What seals the keyring file, with the environment and the {@linkplain #passphrase passphrase}
   * of this process.
   */
  public KeyWrapper keyWrapper() {
    return keyWrapper(System.getenv(), () -> keys.requirePassphrase(System.getenv()));
  }

  /**
   * What seals the keyring file.
   *
   * @param passphrase is called only if the wrapper needs one, and its array is wiped
   */
  public KeyWrapper keyWrapper(Map<String, String> environment, Supplier<char[]> passphrase) {
    return keys.wrapper(environment, passphrase);
  }

  /** Opens the keyring file with the policy's {@linkplain #keyWrapper() wrapper}. */
  public Keyring openKeyring() {
    requireKeyringFile();
    return openKeyring(keyWrapper());
  }

  /**
   * The keyring file under the policy's {@linkplain #keyWrapper() wrapper}, for a client that
   * follows its changes.
   */
  public KeyringSource keyringSource() {
    return KeyringSource.of(requireKeyringFile(), this::keyWrapper, this::reloadKeyWrapper);
  }

  /** The same under a wrapper of the caller's. */
  public KeyringSource keyringSource(KeyWrapper wrapper) {
    return KeyringSource.of(requireKeyringFile(), wrapper);
  }

  /**
   * What seals the keyring file by now, if the config or the passphrase has changed since this
   * policy was loaded.
   */
  public KeyWrapper reloadKeyWrapper() {
    Path config = keys.config();
    Policy now = config == null ? this : load(config);
    if (now.keyWrapperUri().isEmpty() || now.keyWrapperUri().equals(keyWrapperUri())) {
      return now.keyWrapper();
    }
    // A few clients that each tried their old passphrase as a token's PIN would lock it.
    return now.keyWrapper(
        System.getenv(),
        () -> {
          throw new BlindsumException(
              "restart this client to give it the new key store's password or PIN");
        });
  }

  /** Opens the keyring file with a wrapper of the caller's, and checks its id. */
  public Keyring openKeyring(KeyWrapper wrapper) {
    Keyring keyring = KeyringFile.open(requireKeyringFile(), wrapper);
    checkKeyring(keyring);
    return keyring;
  }

  /**
   * Checks a keyring against {@code keyring-id}, if the policy has one.
   *
   * @throws BlindsumException if it is another keyring
   */
  public void checkKeyring(Keyring keyring) {
    if (keys.id() != null && !keys.id().equals(keyring.id())) {
      throw new BlindsumException(
          "blindsum.keyring-id is " + keys.id() + ", but the keyring's id is " + keyring.id());
    }
  }

  private Path requireKeyringFile() {
    return keyringFile()
        .orElseThrow(
            () -> new BlindsumException("blindsum.keyring is not set: name the keyring's file"));
  }
}
