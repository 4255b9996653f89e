package io.blindsum.internal.check;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.keys.KeyVersion;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.policy.ColumnPolicy;
import io.blindsum.policy.Policy;
import io.blindsum.policy.TablePolicy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Compares a policy with a keyring. It needs no server. */
public final class KeyringCheck {

  private KeyringCheck() {}

  /**
   * Checks what a session needs at start-up.
   *
   * @throws BlindsumException with every mismatch
   */
  public static void require(Policy policy, Keyring keyring) {
    List<String> mismatches = mismatches(policy, keyring, policy.tables());
    if (!mismatches.isEmpty()) {
      throw new BlindsumException(String.join("\n", mismatches));
    }
  }

  /** A writer keyring is not asked for any version, since it cannot use an equality column. */
  static List<String> mismatches(Policy policy, Keyring keyring, List<TablePolicy> tables) {
    List<String> found = new ArrayList<>();
    try {
      policy.checkKeyring(keyring);
    } catch (BlindsumException e) {
      found.add(String.valueOf(e.getMessage()));
    }
    List<TablePolicy> inUse =
        tables.stream().flatMap(entry -> entry.tablesInUse().stream()).toList();
    for (TablePolicy table : keyring.isWriter() ? List.<TablePolicy>of() : inUse) {
      for (Map.Entry<CqlIdentifier, ColumnPolicy> column : table.columns().entrySet()) {
        int version = column.getValue().keyVersion();
        if (column.getValue().equality() && keyring.version(version).isEmpty()) {
          String name =
              ProtectedColumn.label(table.toString(), column.getKey(), table.isOldTable());
          found.add(
              "%s: the policy has key-version %d, but %s has only %s. Correct `key-version`, which is 1 by default, or fetch the current keyring file"
                  .formatted(name, version, keyring, versions(keyring)));
        }
      }
    }
    return found;
  }

  /** Says so if cells that are bound to no row are still written, or still open. */
  public static Optional<String> formatNote(Keyring keyring) {
    for (KeyVersion version :
        keyring.versions().stream()
            .sorted(Comparator.comparing(each -> each.number() != keyring.activeVersion()))
            .toList()) {
      if (version.cellFormat() == CellHeader.UNBOUND && !version.isEqualityOnly()) {
        return Optional.of(
            version.number() != keyring.activeVersion()
                ? "Key version %1$d is on format 1, and its cells open in any row. Run `blindsum reencrypt`, and then `blindsum keys retire %1$d`."
                    .formatted(version.number())
                : "The active key version, %d, is still on format 1, whose cells are not bound to their rows. %s"
                    .formatted(
                        version.number(),
                        keyring.isWriter()
                            ? "Export this keyring anew after a rotation."
                            : "Upgrade every client, and then rotate, activate, reencrypt and retire."));
      }
    }
    return Optional.empty();
  }

  /** A keyring's versions in words, such as "versions 1, 2". */
  public static String versions(Keyring keyring) {
    return keyring.versions().stream()
        .map(version -> String.valueOf(version.number()))
        .collect(joining(", ", keyring.versions().size() == 1 ? "version " : "versions ", ""));
  }
}
