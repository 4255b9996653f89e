package io.blindsum.bench.internal.ciphers;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.EncryptedSession;
import io.blindsum.bench.BenchNode;
import io.blindsum.bench.Plot;
import io.blindsum.bench.Race;
import io.blindsum.bench.Report;
import io.blindsum.bench.Settings;
import io.blindsum.bench.cells.Encrypter;
import io.blindsum.bench.cells.Sampler;
import io.blindsum.bench.cells.Workload;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.paillier.PaillierCiphertext;
import io.blindsum.policy.Policy;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Inserts the data sets into Cassandra with and without encryption. */
public final class InsertsSuite extends AbstractSuite {
  // With no rings, a column does no work during a rival's turn.
  private static final String POLICY =
      """
      blindsum {
        tables."inserts.symmetria".amount.type = bigint
        tables."inserts.paillier".amount { type = bigint, scheme = paillier, ring-length = 0 }
        tables."inserts.ckks".amount { type = bigint, scheme = ckks, ring-length = 0 }
      }
      """;
  private static final String PLAIN = "plain";

  /** Enough for the compilers, and for a Paillier column to build its full table. */
  private static final Map<String, Integer> WARM_UP_TURNS =
      Map.of(PLAIN, 12, "aes-gcm", 6, "symmetria", 12, "paillier", 20, "ckks", 3);

  public InsertsSuite() {
    super(
        "inserts",
        "Inserting the data sets into Cassandra, with and without encryption",
        "data-sets=covid19,bitcoin,hg38,random rounds=10 turn-millis=1000 warm-up-millis=600",
        "rounds=6 turn-millis=130 warm-up-millis=250");
  }

  @Override
  public List<Plot> plots() {
    return List.of(
        Plot.dots(
                "speed",
                "Inserts into Cassandra",
                "Rows a second",
                "(?<x>\\w+)\\.(?<series>.+)\\.per-second")
            .labelled(
                Map.of(
                    "aes-gcm", "AES-GCM by hand",
                    "symmetria", "Blindsum, Symmetria",
                    "paillier", "Blindsum, Paillier",
                    "ckks", "Blindsum, CKKS",
                    "published-rache", "Rache as published",
                    "javallier", "javallier by hand")));
  }

  @Override
  public void run(Settings settings, Report report) throws Exception {
    List<DataSet> sets = DataSet.chosen(settings, 200_000, report);
    report.note(SampledRace.method(settings));
    report.note("Prepared statements, 128 in flight. The client and one node share the cores.");
    try (BenchNode node = settings.equipment().node();
        CqlSession plain = node.newSession();
        CqlSession encrypted =
            EncryptedSession.wrap(plain, Policy.parse(POLICY), Keyring.generate());
        BareScheme<PaillierCiphertext> paillier = BareScheme.paillier(false)) {
      plain.execute(
          "CREATE KEYSPACE inserts WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
      Map<String, Workload> tables = tables(plain, encrypted);
      warmUp(tables, settings.positive("warm-up-millis"));
      for (DataSet set : sets) {
        Encrypter<BigInteger> rache = asNumbers(paillier.published("rache", set.largest()));
        tables.put(
            "published-rache",
            InsertTable.byHand(
                plain, "inserts.rache_" + set.name(), "varint", BigInteger.class, rache, true));
        Race.Results micros = SampledRace.run(tables, set.values(), 1, settings).micros();
        for (String name : micros.names()) {
          report.figure(set.name() + "." + name + ".per-second", micros.rate(1e6, name));
          if (!name.equals(PLAIN)) {
            report.figure(
                set.name() + "." + name + ".time-over-plain", micros.ratioEstimate(name, PLAIN));
          }
        }
      }
    }
  }

  private static Map<String, Workload> tables(CqlSession plain, CqlSession encrypted) {
    Map<String, Workload> tables = new LinkedHashMap<>();
    tables.put(PLAIN, InsertTable.ofNumbers(plain, "inserts.plain"));
    AesGcm aesGcm = new AesGcm(BareScheme.newSeed());
    tables.put(
        "aes-gcm",
        InsertTable.byHand(plain, "inserts.aes", "blob", ByteBuffer.class, aesGcm, false));
    for (String scheme : List.of("symmetria", "paillier", "ckks")) {
      tables.put(scheme, InsertTable.ofNumbers(encrypted, "inserts." + scheme));
    }
    tables.put(
        "javallier",
        InsertTable.byHand(
            plain, "inserts.javallier", "varint", BigInteger.class, new Javallier(), true));
    return tables;
  }

  private static void warmUp(Map<String, Workload> tables, int turnMillis) throws Exception {
    long[] values = Sampler.randomValues(1024, 1L << 32);
    for (Map.Entry<String, Workload> table : tables.entrySet()) {
      Sampler turn = new Sampler(table.getValue(), values, turnMillis);
      for (int i = 0; i < WARM_UP_TURNS.getOrDefault(table.getKey(), 1); i++) {
        turn.call();
      }
    }
  }

  private static Encrypter<BigInteger> asNumbers(Encrypter<PaillierCiphertext> encrypter) {
    return new Encrypter<>() {
      @Override
      public BigInteger encrypt(long value) {
        return encrypter.encrypt(value).value();
      }

      @Override
      public BigInteger total(List<BigInteger> ciphertexts) {
        return encrypter.total(ciphertexts.stream().map(PaillierCiphertext::new).toList());
      }
    };
  }
}
