package io.blindsum.mpi.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import io.blindsum.core.internal.cell.CacheFile;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.internal.codec.PolicyCache;
import io.blindsum.policy.Policy;
import io.blindsum.testing.Commands;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.TestData;
import io.blindsum.testing.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Real Open MPI jobs. It runs in the Maven profile {@code mpi}. {@code BLINDSUM_OTHER_MPI} may name
 * the {@code bin} directory of a second version, on which some tests then run too.
 */
class RanksIT {
  private static final List<String> ENCODERS =
      List.of("direct", "rache", "incremental-rache", "asenc", "fsenc");
  private static final Pattern WORK =
      Pattern.compile("Rank \\d+ built (\\d+) shares, (\\d+.\\d) MB");

  @TempDir Path folder;
  private Workspace workspace;
  private String config;
  private Path cache;

  @BeforeEach
  void createKeyring() {
    workspace = Workspace.create(folder);
    config = "--config=" + workspace.config();
    cache = folder.resolve("blindsum.cache");
  }

  @Test
  void should_share_a_cache_evenly_among_ten_ranks_and_serve_every_encoder() throws Exception {
    String keyspace = SharedNode.newKeyspace();
    for (String encoder : ENCODERS) {
      addPaillierColumn(table(keyspace, encoder), "memory-budget = 20MB, encoder = " + encoder);
    }

    Outcome built = Commands.finish(ranks(10, "cache", "build", config)).succeeded();

    List<MatchResult> work = WORK.matcher(built.out()).results().toList();
    int shares = work.stream().mapToInt(rank -> Integer.parseInt(rank.group(1))).sum();
    assertThat(work).hasSize(10);
    for (MatchResult rank : work) {
      assertThat(Integer.parseInt(rank.group(1))).isBetween(shares / 10, shares / 10 + 1);
      assertThat(Double.parseDouble(rank.group(2)))
          .isCloseTo(Files.size(cache) / 1e7, withinPercentage(15));
    }
    Policy policy = Policy.load(workspace.config());
    try (CellEngine engine = CellEngine.create(policy.openKeyring())) {
      assertThat(new CacheFile(cache).load(PolicyCache.plan(policy, engine))).isTrue();
    }
    workspace.run("install", "--keyspace", keyspace).succeeded();
    String script =
        """
        CREATE TABLE @ (id int PRIMARY KEY, amount bigint);
        INSERT INTO @ (id, amount) VALUES (1, 9000000000000000007);
        INSERT INTO @ (id, amount) VALUES (2, -1499);
        INSERT INTO @ (id, amount) VALUES (3, 0);
        INSERT INTO @ (id, amount) VALUES (4, 25);
        SELECT sum(amount) FROM @;
        """;
    StringBuilder all = new StringBuilder();
    ENCODERS.forEach(encoder -> all.append(script.replace("@", table(keyspace, encoder))));
    assertThat(workspace.query(all.toString(), "--aggregation=server"))
        .filteredOn("8999999999999998533"::equals)
        .hasSameSizeAs(ENCODERS);
  }

  @Test
  void should_load_the_genome_file_on_ten_ranks() throws Exception {
    String table = SharedNode.newKeyspaceName() + ".genome";
    String file = TestData.file("hg38.csv").toString();
    String[] load = workspace.arguments("load", file, "--table", table, "--columns=n");

    Outcome outcome = Commands.finish(ranks(10, load)).succeeded();

    assertThat(outcome.out()).containsOnlyOnce("Loaded").contains("Loaded 34,424 rows");
    assertThat(workspace.query("SELECT count(*), sum(n) FROM " + table)).endsWith("34424,375765");
  }

  @Test
  void should_split_quoted_lines_and_gather_rejects_under_a_plain_mpirun() throws Exception {
    StringBuilder csv = new StringBuilder("id,note,pay\n");
    for (int id = 1; id <= 300; id++) {
      csv.append("%s,\"first\n999,x,7\nlast\",%s\n".formatted(id, id % 100 == 0 ? "bad" : id));
    }
    String file = workspace.write("pay.csv", csv.toString()).toString();
    String table = SharedNode.newKeyspaceName() + ".pay";

    Outcome outcome = loadUnderMpirun(table, file, file, file);

    assertThat(outcome.status()).as(outcome.err()).isEqualTo(3);
    assertThat(outcome.out()).contains("Loaded 297 rows", "Rejected 3 rows", ".rejects.csv");
    assertThat(workspace.query("SELECT count(*), sum(pay) FROM " + table)).endsWith("297,44550");
  }

  @Test
  void should_write_nothing_if_the_ranks_read_different_files_of_one_length() throws Exception {
    String first = workspace.write("first.csv", "id,pay\n1,10\n2,20\n").toString();
    String second = workspace.write("second.csv", "id,pay\n1,11\n2,21\n").toString();
    String table = SharedNode.newKeyspace() + ".pay";

    Outcome outcome = loadUnderMpirun(table, first, second);

    assertThat(outcome.failure()).contains("Rank 1", "differ from those of rank 0");
    assertThat(workspace.query("SELECT count(*) FROM " + table)).endsWith("0");
  }

  @ParameterizedTest
  @MethodSource("victims")
  void should_fail_and_keep_the_old_cache_when_a_rank_dies(String path, int victim)
      throws Exception {
    // These tables come to 8 GB, which takes a while. The kill comes as the first row is built.
    addPaillierColumn("shop.a", "memory-budget = 16GB");
    addPaillierColumn("shop.b", "memory-budget = 16GB, modulus-bits = 3072");
    addPaillierColumn("shop.c", "memory-budget = 16GB, short-exponent = true");
    Files.writeString(cache, "the old file");
    Path log = folder.resolve("job.log");
    ProcessBuilder builder = ranks(2, "cache", "build", config);
    builder.environment().put("PATH", path);
    builder.environment().put("BLINDSUM_PASSPHRASE", "correct horse");
    builder.environment().put("_JAVA_OPTIONS", "-Dexample.password=horse");
    Process job = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      await().atMost(Duration.ofMinutes(3)).until(() -> !job.isAlive() || !drafts().isEmpty());
      assertThat(job.isAlive()).as(Files.readString(log)).isTrue();
      List<ProcessHandle> processes = job.descendants().toList();
      assertThat(processes).noneMatch(each -> procFile(each, "cmdline").contains("horse"));
      String mark = "\0OMPI_COMM_WORLD_RANK=" + victim + "\0";

      processes.stream()
          .filter(each -> ("\0" + procFile(each, "environ")).contains(mark))
          .forEach(ProcessHandle::destroyForcibly);

      assertThat(job.waitFor(90, TimeUnit.SECONDS)).isTrue();
    } finally {
      job.descendants().forEach(ProcessHandle::destroyForcibly);
      job.destroyForcibly();
    }
    assertThat(job.exitValue()).as(Files.readString(log)).isEqualTo(1);
    assertThat(log).content().contains("a rank died");
    assertThat(cache).hasContent("the old file");
    assertThat(drafts()).isEmpty();
  }

  @Test
  void should_report_a_mistake_that_every_rank_meets_once() throws Exception {
    ProcessBuilder job = ranks(2, "cache", "build", config);
    job.environment().put("BLINDSUM_PASSPHRASE", "wrong horse");

    assertThat(Commands.finish(job).failure()).contains("Rank 0", "passphrase");
    assertThat(cache).doesNotExist();
  }

  @Test
  void should_refuse_wrong_usage_before_starting_ranks() {
    assertThat(Commands.run("mpi", "cache", "build", config).err()).contains("--ranks");
    assertThat(Commands.run("mpi", "--ranks=2", "query", "x").status()).isEqualTo(2);
    assertThat(workspace.run("mpi", "--ranks=2", "load", "-", "--table=a.b").err())
        .contains("standard input");
    assertThat(Commands.run("mpi", "--ranks=2", "--hostfile=absent", "bench").failure())
        .contains("hostfile absent");
  }

  @ParameterizedTest
  @MethodSource("paths")
  void should_reduce_partial_sums_over_an_odd_number_of_ranks(String path) throws Exception {
    ProcessBuilder job = ranks(3, "bench", "--values=7", "--rounds=1", "--memory-budget=2MB");
    job.environment().put("PATH", path);

    assertThat(Commands.finish(job).succeeded().out())
        .contains("sums.init.seconds,", "sums.strong.3.exec.seconds,", "sums.weak.2.efficiency,");
  }

  @ParameterizedTest
  @MethodSource("paths")
  void should_build_a_cache_and_then_load_with_it(String path) throws Exception {
    String table = SharedNode.newKeyspaceName() + ".pay";
    addPaillierColumn(table, "memory-budget = 20MB");
    String file = workspace.write("pay.csv", "id,amount\n1,10\n2,bad\n3,-4\n4,7\n").toString();
    ProcessBuilder build = ranks(3, "cache", "build", config);
    ProcessBuilder load = ranks(2, workspace.arguments("load", file, "--table", table, "--key=id"));
    List.of(build, load).forEach(job -> job.environment().put("PATH", path));

    assertThat(Commands.finish(build).succeeded().out()).contains("Rank 2 built");
    Outcome loaded = Commands.finish(load);

    assertThat(loaded.status()).as(loaded.err()).isEqualTo(3);
    assertThat(workspace.query("SELECT count(*), sum(amount) FROM " + table)).endsWith("3,13");
  }

  static Stream<String> paths() {
    String path = System.getenv("PATH");
    return Stream.concat(
        Stream.of(path),
        Stream.ofNullable(System.getenv("BLINDSUM_OTHER_MPI")).map(bin -> bin + ":" + path));
  }

  static Stream<Arguments> victims() {
    return paths().flatMap(path -> Stream.of(Arguments.of(path, 0), Arguments.of(path, 1)));
  }

  /** Starts a rank for each file. They talk over loopback TCP. */
  private Outcome loadUnderMpirun(String table, String... files) throws Exception {
    String mpirun =
        "mpirun --allow-run-as-root --oversubscribe --bind-to none"
            + " --mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo";
    List<String> command = new ArrayList<>(List.of(mpirun.split(" ")));
    for (String file : files) {
      String[] load =
          workspace.arguments("mpi", "load", file, "--table", table, "--key=id", "--type=pay=int");
      command.addAll(List.of("-n", "1"));
      command.addAll(Commands.process(List.of("-Xmx256m"), load).command());
      command.add(":");
    }
    ProcessBuilder job =
        Commands.process(List.of()).command(command.subList(0, command.size() - 1));
    job.environment().put("HWLOC_COMPONENTS", "-gl,-opencl");
    return Commands.finish(job);
  }

  private void addPaillierColumn(String table, String options) {
    workspace.configure(
        "blindsum.tables.\"%s\".amount { type = bigint, scheme = paillier, modulus-bits = 2048, %s }"
            .formatted(table, options));
  }

  private List<String> drafts() {
    return List.of(folder.toFile().list((directory, name) -> name.endsWith(".draft")));
  }

  private static String table(String keyspace, String encoder) {
    return keyspace + "." + encoder.replace('-', '_');
  }

  private static ProcessBuilder ranks(int count, String... command) {
    List<String> arguments = new ArrayList<>(List.of("mpi", "--ranks", Integer.toString(count)));
    arguments.addAll(List.of(command));
    return Commands.process(List.of("-Xms16m", "-Xmx512m"), arguments.toArray(String[]::new));
  }

  private static String procFile(ProcessHandle process, String name) {
    try {
      return Files.readString(Path.of("/proc", Long.toString(process.pid()), name), ISO_8859_1);
    } catch (IOException e) {
      return ""; // It has ended.
    }
  }
}
