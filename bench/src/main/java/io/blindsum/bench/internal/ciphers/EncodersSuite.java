package io.blindsum.bench.internal.ciphers;

import io.blindsum.bench.Plot;
import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.cells.Encrypter;
import io.blindsum.bench.cells.Workload;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Every encoder over every scheme and data set, twice: <i>stored</i>, as whole masked cells, and
 * <i>published</i>, as the papers give it. The latter's <i>base</i> is the scheme with no cache.
 */
public final class EncodersSuite extends AbstractSuite {
  private static final String BASE = "published.base";
  private static final int PRIMING_VALUES = 48;

  public EncodersSuite() {
    super(
        "encoders",
        "Each encoder over each scheme and data set, as Blindsum stores it and as published",
        "schemes=%s data-sets=%s tpch-rows=6001215 rounds=5 turn-millis=2000"
            .formatted(String.join(",", CellMakers.SCHEMES), String.join(",", DataSet.ALL)),
        "tpch-rows=200000 rounds=6 turn-millis=20");
  }

  @Override
  public List<Plot> plots() {
    List<Plot> plots = new ArrayList<>();
    for (String scheme : CellMakers.SCHEMES) {
      for (String form : List.of("stored", "published")) {
        String what =
            form.equals("stored")
                ? "whole cells as Blindsum stores them"
                : "as published, with no mask";
        plots.add(
            Plot.dots(
                    scheme + "-" + form,
                    "Encoders over " + scheme + ": " + what,
                    "Microseconds a value",
                    scheme + "\\.(?<x>\\w+)\\." + form + "\\.(?<series>.+)\\.micros")
                .labelled(
                    Map.of(
                        "base", scheme.equals("paillier") ? "javallier" : "no cache",
                        "p_retailprice", "p_retail price",
                        "o_totalprice", "o_total price",
                        "l_extendedprice", "l_extended price")));
      }
    }
    return plots;
  }

  @Override
  public void run(Settings settings, Report report) throws Exception {
    List<String> schemes = settings.choices("schemes", CellMakers.SCHEMES);
    List<DataSet> sets = DataSet.chosen(settings, settings.positive("tpch-rows"), report);
    report.note(SampledRace.method(settings));
    report.note(
        "Each TPC-H column is cut to its first %,d rows at most."
            .formatted(settings.integer("tpch-rows")));
    report.note(
        "One thread, and no rings. Caches are built beforehand, except FSEnc's as published, whose entries are used once.");
    report.note(
        "CKKS and BGV have degree 2048 as stored, and 4096 as published and with no cache.");
    sets.forEach(set -> report.figure(set.name() + ".values", set.values().length));
    for (String scheme : schemes) {
      report.progress(scheme);
      try (CellMakers columns = new CellMakers();
          BareScheme<?> bare = BareScheme.named(scheme)) {
        // The first data set also pays for the compiler, and Symmetria's code needs the longest.
        int warmUps = scheme.equals("symmetria") ? 10 : 3;
        for (DataSet set : sets) {
          Map<String, Workload> workloads = workloads(scheme, columns, bare, set);
          report(scheme, set, SampledRace.run(workloads, set.values(), warmUps, settings), report);
          warmUps = 1;
        }
        CellMaker direct = columns.sustained(scheme, "direct");
        report.figure(scheme + ".cell.bytes", direct.encrypt(1).remaining());
        report.figure(scheme + ".table.bytes", direct.tableBytes());
      }
    }
  }

  private static Map<String, Workload> workloads(
      String scheme, CellMakers columns, BareScheme<?> bare, DataSet set) {
    Map<String, Workload> workloads = new LinkedHashMap<>();
    for (String encoder : CellMakers.ENCODERS) {
      CellMaker column = columns.sustained(scheme, encoder);
      column.encrypt(set.largest());
      workloads.put("stored." + encoder, encoder.equals("direct") ? column : primed(column, set));
    }
    workloads.put(BASE, scheme.equals("paillier") ? new Javallier() : bare.base());
    for (String encoder : BareScheme.PUBLISHED) {
      Encrypter<?> published = bare.published(encoder, set.largest());
      workloads.put(
          "published." + encoder, encoder.equals("fsenc") ? published : primed(published, set));
    }
    return workloads;
  }

  /**
   * An entry is negated and prepared when it is first used, which a short turn must not pay for.
   */
  private static Workload primed(Encrypter<?> encrypter, DataSet set) {
    for (int i = 0; i < PRIMING_VALUES; i++) {
      encrypter.encrypt(set.values()[i % set.values().length]);
    }
    return encrypter;
  }

  private static void report(String scheme, DataSet set, SampledRace race, Report report) {
    String prefix = scheme + "." + set.name();
    Race.Results micros = race.micros();
    for (String name : micros.names()) {
      report.figure(prefix + "." + name + ".micros", micros.estimate(name));
    }
    // A lattice cell has half the degree of the base. The suite "lattice" sets it against its own.
    boolean comparable = !scheme.equals("ckks") && !scheme.equals("bgv");
    for (String name :
        comparable ? List.of("stored.direct", "published.rache") : List.of("published.rache")) {
      report.figure(prefix + "." + name + ".speed-over-base", micros.ratioEstimate(BASE, name));
    }
    report.figure(
        prefix + ".published.asenc.speed-over-rache",
        micros.ratioEstimate("published.rache", "published.asenc"));
    report.figure(prefix + ".smallest-sample.values", race.fewestValues());
  }
}
