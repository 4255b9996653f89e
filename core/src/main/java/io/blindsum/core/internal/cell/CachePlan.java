package io.blindsum.core.internal.cell;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.scheme.RowCache;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The tables that some columns need, as a numbered list of shares. A share is one sealed row. Every
 * holder of the same keyring and columns gets the same list, and can build any share of it.
 * Thread-safe, and usable while its engine is open.
 */
public final class CachePlan {
  private final ShareSeal seal;
  private final List<RowCache> users;
  private final List<RowCache> tables;
  private final List<Share> shares = new ArrayList<>();

  private record Share(RowCache table, int row) {}

  CachePlan(ShareSeal seal, List<RowCache> users) {
    this.seal = seal;
    this.users = users;
    Map<String, RowCache> byName = new TreeMap<>();
    users.forEach(table -> byName.putIfAbsent(table.name(), table));
    this.tables = List.copyOf(byName.values());
    for (RowCache table : tables) {
      for (int row = 0; row < table.rowCount(); row++) {
        shares.add(new Share(table, row));
      }
    }
  }

  /** Derives the columns' keys, and builds no table. */
  public static CachePlan of(CellEngine engine, Collection<ColumnSpec> columns) {
    if (engine.keyring().isReader()) {
      throw new BlindsumException("A reader keyring does not write, so it has no cache");
    }
    return new CachePlan(
        new ShareSeal(engine.keyring()),
        columns.stream()
            .flatMap(each -> engine.column(each).caches().stream())
            .distinct()
            .toList());
  }

  public int shareCount() {
    return shares.size();
  }

  /** Builds and seals a share. Nobody without the keyring can read or alter the result. */
  public byte[] buildShare(int index) {
    Share share = shares.get(index);
    return seal.seal(share.table().name(), share.row(), share.table().buildRow(share.row()));
  }

  /** Equal for plans whose shares are interchangeable. It holds no secret. */
  public String identity() {
    return "%08x/%d/%s"
        .formatted(seal.keyringId(), seal.version(), tables.stream().map(RowCache::name).toList());
  }

  /** Throws unless the bytes are the share with this index. */
  void authenticate(int index, byte[] sealed) {
    Share share = shares.get(index);
    if (seal.open(share.table().name(), share.row(), sealed).length != share.table().rowLength()) {
      throw ShareSeal.damaged();
    }
  }

  ShareSeal seal() {
    return seal;
  }

  /** Every table in the engine. Columns with other settings can each have a copy of one. */
  List<RowCache> users() {
    return users;
  }

  /** One table of each name, in the order of the shares. */
  List<RowCache> tables() {
    return tables;
  }
}
