package io.blindsum.core.internal.cell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.cell.Folding;
import io.blindsum.core.keys.KeyVersion;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.scheme.SchemeColumn;
import io.blindsum.core.scheme.SchemeKey;
import io.blindsum.core.scheme.SummandFormat;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bouncycastle.crypto.hpke.HPKE;

/** What a reader keyring holds of a column, and what it can therefore do. */
public final class ReaderKeys {
  static final String SEAL = "seal";
  static final String HPKE = "hpke";
  static final String MAC = "mac";
  static final String EQUALITY = "equality";

  private ReaderKeys() {}

  /**
   * A keyring that reads these columns under every version of the full one, and no other column.
   */
  public static Keyring export(Keyring full, Collection<ColumnSpec> columns) {
    return full.withOnlyReaderGrants(
        version -> {
          Map<String, byte[]> grants = new HashMap<>();
          columns.forEach(column -> grant(full, version, column, grants));
          return grants;
        });
  }

  private static void grant(
      Keyring full, KeyVersion version, ColumnSpec column, Map<String, byte[]> grants) {
    if (column.isEquality()
        ? version.number() != column.equalityVersion()
        : version.isEqualityOnly()) {
      return;
    }
    for (String purpose : column.isEquality() ? List.of(EQUALITY) : List.of(SEAL, HPKE, MAC)) {
      grants.put(
          keyGrant(purpose, column.context()), columnKey(version, purpose, column.context()));
    }
    SummandFormat format = CellFormat.of(column).summand();
    if (format != null && format.operation() == Folding.Operation.ADD_WITH_IDS) {
      CellHeader header =
          new CellHeader(
              version.cellFormat(),
              version.number(),
              HexFormat.fromHexDigits(full.id()),
              format.kind(),
              column.scale());
      try (SchemeKey key = format.secretKey(EngineKeys.seed(version, format))) {
        key.sumKey(new SchemeColumn(column, header))
            .ifPresent(bytes -> grants.put(sumGrant(column, header), bytes));
      }
    }
  }

  /** Whether a reader keyring opens the cells that a column gets now. */
  public static boolean opens(Keyring keyring, ColumnSpec column) {
    int number = column.isEquality() ? column.equalityVersion() : keyring.activeVersion();
    return keyring
        .version(number)
        .filter(version -> hasKeys(version, column, column.isEquality()))
        .isPresent();
  }

  /**
   * One of a column's keys, which a full keyring derives and a reader keyring may have been given.
   */
  static byte[] columnKey(KeyVersion version, String purpose, String context) {
    return version
        .grant(keyGrant(purpose, context))
        .orElseGet(() -> version.deriveSecret(purpose, context.getBytes(UTF_8)));
  }

  /** Whether a reader keyring's version has the keys for a column's cells with this header. */
  static boolean hasKeys(KeyVersion version, ColumnSpec column, CellHeader header) {
    return hasKeys(version, column, header.kind() == CellHeader.EQUALITY);
  }

  private static boolean hasKeys(KeyVersion version, ColumnSpec column, boolean equality) {
    return version.grant(keyGrant(equality ? EQUALITY : SEAL, column.context())).isPresent();
  }

  /**
   * The key for the sums of a column's cells with this header, if a reader keyring was given one.
   */
  static Optional<byte[]> sumKey(KeyVersion version, ColumnSpec column, CellHeader header) {
    return version.grant(sumGrant(column, header));
  }

  private static String keyGrant(String purpose, String context) {
    return "read/" + purpose + "/" + context;
  }

  private static String sumGrant(ColumnSpec column, CellHeader header) {
    return "sum/" + header.kind() + "/" + header.scale() + "/" + column.context();
  }
}
