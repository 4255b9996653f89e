package io.blindsum.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.core.cell.CellHeader;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.keys.KeyVersion;
import io.blindsum.core.keys.Keyring;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Searches all that the driver sends, which is its tasks, broadcasts and settings, and its log. */
class SecrecyIT {
  private static final List<String> SCHEMES = List.of("symmetria", "paillier", "ckks", "bgv");
  private static final long TOTAL = 0x1234_5678_9abc_def0L;

  @TempDir Path folder;
  @TempDir Path events;

  @Test
  void should_send_and_log_no_key_and_no_result_until_the_job_asks_for_that() throws Exception {
    Keyring keyring = Keyring.generate();
    KeyFolder keys = KeyFolder.with(keyring, folder);
    Path config = fill(keys);
    Map<String, byte[]> secrets = secretsOf(keyring, keys);

    try (DriverTap tasks = new DriverTap();
        DriverTap blocks = new DriverTap();
        SparkSession spark =
            TestSpark.cluster(1)
                .config("spark.driver.bindAddress", DriverTap.HIDDEN)
                .config("spark.driver.host", DriverTap.SHOWN)
                .config("spark.driver.port", tasks.port())
                .config("spark.driver.blockManager.port", blocks.port())
                .config("spark.broadcast.compress", false)
                .config("spark.eventLog.enabled", true)
                .config("spark.eventLog.dir", events.toString())
                .getOrCreate()) {
      Path log = events.resolve(spark.sparkContext().applicationId() + ".inprogress");
      Dataset<Row> result =
          spark
              .table("db.vault.cells")
              .agg(
                  lit(1),
                  SCHEMES.stream()
                      .map(name -> BlindSums.sum(col(name)).as(name))
                      .toArray(Column[]::new));
      for (String scheme : SCHEMES) {
        result = BlindSums.decrypt(result.select("*"), scheme, "vault.cells." + scheme, config);
      }
      assertThat(result.first().mkString(" ")).isEqualTo("1" + (" " + TOTAL).repeat(4));
      assertThat(result.showString(20, 0, false)).contains(Long.toString(TOTAL));
      BlindSums.sharePublicKeys(spark, config);
      spark.sql("SELECT blindsum_sum(paillier) FROM db.vault.cells").first();

      String sent = tasks.sent() + blocks.sent();
      String logged = read(spark, log);
      assertThat(blocks.sent().contains("CellAggregator")).as("tasks were recorded").isTrue();
      assertThat(logged.contains("blindsum_sum")).as("queries were logged").isTrue();
      assertThat(found(secrets, sent)).isEmpty();
      assertThat(found(secrets, logged)).isEmpty();

      // The search does find what a job gives away.
      result
          .repartition(2)
          .withColumn("key", lit(secrets.get("seed 3")).substr(col("1"), lit(32)))
          .collectAsList();
      assertThat(found(secrets, tasks.sent() + blocks.sent()))
          .containsExactlyInAnyOrder("seed 3", "total in a row");
      assertThat(found(secrets, read(spark, log))).containsExactly("seed 3");
    }
  }

  private static Path fill(KeyFolder keys) throws Exception {
    StringBuilder policy = new StringBuilder();
    SCHEMES.forEach(
        name ->
            policy.append(
                "tables.\"vault.cells\".%s { type = bigint, scheme = %<s }\n".formatted(name)));
    Path config = keys.config(policy.toString());
    try (CqlSession session = TestNode.connect(config, "vault")) {
      session.execute(
          "CREATE TABLE vault.cells (id int PRIMARY KEY, %s bigint)"
              .formatted(String.join(" bigint, ", SCHEMES)));
      for (long value : new long[] {TOTAL - 7, 7}) {
        session.execute(
            "INSERT INTO vault.cells (id, %s) VALUES (%d%s)"
                .formatted(String.join(", ", SCHEMES), (int) value, (", " + value).repeat(4)));
      }
    }
    return config;
  }

  /** The secrets of docs/format.md, whatever leads to them, and the result. */
  private static Map<String, byte[]> secretsOf(Keyring keyring, KeyFolder keys) throws Exception {
    Map<String, byte[]> secrets = new HashMap<>();
    KeyVersion version = keyring.versions().get(0);
    secrets.put("fingerprint key", (byte[]) field(keyring, "fingerprintKey"));
    secrets.put("secret", (byte[]) ((Map<?, ?>) field(version, "entries")).get("secret"));
    for (int kind : new int[] {3, 4, 5, 19, 20}) {
      secrets.put("seed " + kind, version.deriveSecret("scheme", new byte[] {(byte) kind}));
    }
    byte[] context = "vault.cells.symmetria".getBytes(UTF_8);
    for (String purpose : List.of("seal", "hpke", "mac")) {
      secrets.put(purpose, version.deriveSecret(purpose, context));
    }
    byte[] header = new CellHeader(2, 1, HexFormat.fromHexDigits(keyring.id()), 3, 0).toBytes();
    byte[] info =
        ByteBuffer.allocate(header.length + context.length).put(header).put(context).array();
    for (String purpose : List.of("symmetria-f", "symmetria-g", "symmetria-alpha")) {
      secrets.put(purpose, Primitives.derive(secrets.get("seed 3"), purpose, info, 32));
    }
    for (String purpose : List.of("paillier-p", "paillier-q")) {
      byte[] nearPrime = Primitives.derive(secrets.get("seed 4"), purpose, new byte[0], 192);
      secrets.put(purpose, Arrays.copyOfRange(nearPrime, 64, 96));
    }
    secrets.put("keyring file", Files.readAllBytes(keys.keyring()));
    secrets.put("passphrase", keys.passphrase().getBytes(UTF_8));
    secrets.put("passphrase as chars", keys.passphrase().getBytes(UTF_16BE));
    secrets.put("keyring's folder", keys.folder().toString().getBytes(UTF_8));
    secrets.put("total as text", Long.toString(TOTAL).getBytes(UTF_8));
    secrets.put("total serialised", ByteBuffer.allocate(8).putLong(TOTAL).array());
    secrets.put(
        "total in a row",
        ByteBuffer.allocate(8).order(ByteOrder.nativeOrder()).putLong(TOTAL).array());
    return secrets;
  }

  private static Object field(Object holder, String name) throws Exception {
    Field field = holder.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field.get(holder);
  }

  private static String read(SparkSession spark, Path log) throws Exception {
    spark.sparkContext().listenerBus().waitUntilEmpty(60_000);
    return Files.readString(log, ISO_8859_1);
  }

  /** The names of the secrets that are in a text as they are, in hexadecimal or in Base64. */
  private static List<String> found(Map<String, byte[]> secrets, String text) {
    return secrets.keySet().stream()
        .filter(name -> spellings(secrets.get(name)).stream().anyMatch(text::contains))
        .toList();
  }

  private static List<String> spellings(byte[] secret) {
    List<String> spellings = new ArrayList<>();
    spellings.add(new String(secret, ISO_8859_1));
    spellings.add(HexFormat.of().formatHex(secret));
    spellings.add(HexFormat.of().withUpperCase().formatHex(secret));
    for (int start = 0; start < 3; start++) {
      int end = secret.length - (secret.length - start) % 3;
      spellings.add(Base64.getEncoder().encodeToString(Arrays.copyOfRange(secret, start, end)));
    }
    return spellings;
  }
}
