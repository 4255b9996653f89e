package io.blindsum.bench.internal.ciphers;

import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.scheme.RowCache;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Makes {@code bigint} columns under new keyrings. Paillier columns get their full mask table at
 * once, since a long job reaches it within seconds. Not thread-safe.
 */
final class CellMakers implements AutoCloseable {
  public static final List<String> SCHEMES = List.of("symmetria", "paillier", "ckks", "bgv");
  public static final List<String> ENCODERS =
      List.of("direct", "rache", "incremental-rache", "asenc", "fsenc");

  private final CellEngine engine = CellEngine.create(Keyring.generate());
  private final List<CellEngine> writers = new ArrayList<>();
  private final Set<RowCache> loaded = new HashSet<>();

  /** Each column has its own name, and so its own encoder's cache. */
  private int made;

  /** A column with no ring, so that the caller's thread does all the work. */
  public CellMaker sustained(String scheme, String encoder) {
    return sustained(scheme, encoder, Map.of());
  }

  public CellMaker sustained(String scheme, String encoder, Map<String, String> options) {
    return open(engine, engine, spec(scheme, encoder, options, 0));
  }

  /** The same with a writer keyring, which holds only public keys. */
  public CellMaker sustainedAsWriter(String scheme) {
    ColumnSpec spec = spec(scheme, "direct", Map.of(), 0);
    CellEngine writer = CellEngine.create(engine.writerKeyring(List.of(spec)));
    writers.add(writer);
    return open(writer, engine, spec);
  }

  /**
   * A contender whose turn empties a full ring, and gives the microseconds a cell. The turn ends
   * when the ring is full again, so that refilling slows no rival.
   */
  public Burst burst(String scheme, int ringLength) {
    // An engine's depth also counts the masks of every other column under the same key.
    CellEngine own = CellEngine.create(Keyring.generate());
    writers.add(own);
    return new Burst(open(own, own, spec(scheme, "direct", Map.of(), ringLength)), own, ringLength);
  }

  private CellMaker open(CellEngine writer, CellEngine reader, ColumnSpec spec) {
    for (RowCache cache : writer.column(spec).caches().stream().limit(1).toList()) {
      if (loaded.add(cache)) {
        cache.load(cache::buildRow);
      }
    }
    return new CellMaker(writer.column(spec), reader.column(spec));
  }

  private ColumnSpec spec(
      String scheme, String encoder, Map<String, String> options, int ringLength) {
    Map<String, String> all = new HashMap<>(options);
    if (!scheme.equals("symmetria")) {
      all.put("ring-length", Integer.toString(ringLength));
    }
    return ColumnSpec.builder("shop.orders.total" + made++, "bigint")
        .fixedLength(Long.BYTES)
        .summable(scheme, encoder, 0)
        .options(all)
        .build();
  }

  @Override
  public void close() {
    writers.forEach(CellEngine::close);
    engine.close();
  }
}
