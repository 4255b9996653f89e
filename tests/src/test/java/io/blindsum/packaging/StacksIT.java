package io.blindsum.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import io.blindsum.EncryptedSession;
import io.blindsum.testing.Application;
import io.blindsum.testing.Commands;
import io.blindsum.testing.OutsideBuild;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Builds the applications in {@code tests/stacks}, and runs each against the shared node. */
class StacksIT {
  private static final List<String> PAYROLL =
      List.of(
          "[\"[applied]\":true]",
          "[\"[json]\":'{\"name\": \"Ada\", \"salary\": 5200, \"host\": \"0:0:0:0:0:0:0:1\", \"skills\": [\"a\", \"bc\"]}']",
          "[name:'Grace']",
          "[total:12000, mean:4000]",
          "[700, 5200, 6100]",
          "Ada",
          "INT",
          "refused",
          "[on_server:12000]");
  private static final String RULES =
      """
      blindsum.tables."%s" {
        name { type = text }
        email { type = text, equality = true }
        salary { type = int }
        host { type = inet }
        skills { type = "vector<text, 2>" }
      }
      """;

  @TempDir static Path repository;
  @TempDir static Path homes;
  private static Path projects;
  private static String keyspace;

  @BeforeAll
  static void build(@TempDir Path directory) throws Exception {
    Path sources = Path.of("stacks");
    projects = directory.resolve(sources);
    try (Stream<Path> files = Files.walk(sources)) {
      for (Path file : files.toList()) {
        Files.copy(file, directory.resolve(file));
      }
    }
    new OutsideBuild(repository, "core", "cassandra-adapter", "loader").compile(projects);
    keyspace = SharedNode.newKeyspace();
    Workspace.create(homes.resolve("owner")).run("install", "--keyspace", keyspace).succeeded();
  }

  @AfterAll
  static void dropTables() {
    SharedNode.session().execute("DROP KEYSPACE " + keyspace);
  }

  @Test
  void should_run_on_the_oldest_driver_and_bouncycastle() throws Exception {
    assertThat(jarNames("oldest"))
        .contains("java-driver-core-4.17.0", "bcprov-jdk18on-1.73", "jackson-core-2.13.2")
        .noneMatch(jar -> jar.matches("java-driver-.*4\\.19.*"));

    assertRuns("oldest", "DropwizardPayroll", "sealed 1", "left 0");
  }

  @Test
  void should_run_on_the_newest_driver_with_dropwizard() throws Exception {
    assertThat(jarNames("newest")).contains("java-driver-core-4.19.3");

    assertRuns("newest", "DropwizardPayroll", "sealed 1", "left 0");
  }

  @Test
  void should_run_and_load_on_the_shaded_driver() throws Exception {
    assertThat(jarNames("shaded"))
        .contains("java-driver-core-shaded-4.19.3")
        .noneMatch(jar -> jar.matches("java-driver-core-4.*|netty.*"));

    assertRuns("shaded", "LoadedPayroll", "[salary:800]");
  }

  @Test
  void should_run_beside_the_antlr_and_the_driver_of_spark() throws Exception {
    assertThat(jarNames("spark")).contains("java-driver-core-shaded-4.18.1", "jackson-core-2.15.2");

    assertRuns("spark", "AntlrPayroll", "ANTLR 4.9.3");
  }

  @ParameterizedTest
  @CsvSource({"micrometer, 1.6.5", "micrometer-1.15, 1.15.12"})
  void should_report_to_micrometer_without_dropwizard(String stack, String version)
      throws Exception {
    assertThat(jarNames(stack))
        .contains("micrometer-core-" + version)
        .noneMatch(jar -> jar.startsWith("metrics-core"));

    assertRuns(
        stack,
        "MicrometerPayroll",
        "with metrics off 0",
        "own 8",
        "sealed 1.0",
        "timed true",
        "left 0",
        "global 1.0",
        "left 0");
  }

  @Test
  void should_run_without_a_metrics_library() throws Exception {
    assertThat(jarNames("no-metrics"))
        .noneMatch(jar -> jar.matches("(metrics|micrometer|reactive|antlr).*"));

    assertRuns("no-metrics", "Payroll");
  }

  @ParameterizedTest
  @CsvSource({
    "old-driver,        Java driver 4.17.0 or later, com.datastax.oss:java-driver-core 4.16.0",
    "scylla-driver,     Apache Cassandra Java driver, com.scylladb:java-driver-core 4.18.0.2",
    "old-bouncycastle,  BouncyCastle 1.73 or later,  has 1.72.0 in",
    "two-bouncycastles, BouncyCastle 1.73 or later,  bcprov-jdk15on-1.70.jar"
  })
  void should_name_an_unsupported_library_at_the_start_and_let_the_jvm_end(
      String stack, String needed, String found) throws Exception {
    List<String> lines = run(stack, "Unsupported");

    assertThat(lines).hasSize(4).endsWith("closed true");
    assertThat(lines.subList(0, 3)).containsOnly(lines.get(0));
    assertThat(lines.get(0)).contains(needed, found);
  }

  @ParameterizedTest
  @ValueSource(strings = {"oldest", "shaded", "spark", "micrometer-1.15"})
  void should_call_only_what_these_libraries_have(String stack) throws IOException {
    assertThat(Linkage.unresolved(libraries(stack))).isEmpty();
  }

  @Test
  void should_find_the_calls_that_too_old_a_driver_cannot_answer() throws IOException {
    assertThat(Linkage.unresolved(libraries("old-driver")))
        .anyMatch(call -> call.contains("vectorOf"));
  }

  @Test
  void should_pack_antlr_under_another_name_and_with_its_licence() throws IOException {
    Path adapter =
        libraries("newest").stream()
            .filter(jar -> jar.toString().contains("blindsum-cassandra-adapter"))
            .findFirst()
            .orElseThrow();

    try (JarFile jar = new JarFile(adapter.toFile())) {
      assertThat(jar.stream().map(JarEntry::getName))
          .contains("META-INF/LICENSE-antlr.txt", "io/blindsum/internal/shaded/antlr/Lexer.class")
          .allMatch(name -> name.startsWith("io/") || name.startsWith("META-INF/"));
    }
  }

  /** Also reads with this JVM's libraries what the application has written with its own. */
  private static void assertRuns(String stack, String program, String... more) throws Exception {
    assertThat(run(stack, program))
        .containsExactlyElementsOf(Stream.concat(PAYROLL.stream(), Stream.of(more)).toList());

    Path config = homes.resolve(stack).resolve("blindsum.conf");
    try (CqlSession session = EncryptedSession.wrap(SharedNode.newSession(), config)) {
      String select = "SELECT name, salary FROM %s WHERE email = 'g' ALLOW FILTERING";
      assertThat(session.execute(select.formatted(table(stack))))
          .map(Row::getFormattedContents)
          .containsExactly("[name:'Grace', salary:6100]");
    }
  }

  private static List<String> run(String stack, String program) throws Exception {
    Path home = homes.resolve(stack);
    Workspace workspace = Workspace.create(home);
    String rules = RULES.formatted(table(stack));
    workspace.configure(rules);
    String writerKeys = home.resolve("writer.keys").toString();
    Path passphrase = workspace.write("writer.passphrase", "another horse");
    workspace
        .runWithoutContact(
            "keys", "export-writer", writerKeys, "--new-passphrase-file=" + passphrase)
        .succeeded();
    workspace.write(
        "writer.conf",
        rules + "blindsum { keyring = writer.keys, passphrase-file = writer.passphrase }");

    Path project = projects.resolve(stack);
    String classpath =
        project.resolve("target/classes")
            + File.pathSeparator
            + Files.readString(project.resolve("libraries"));
    ProcessBuilder java = Application.in(home, classpath, program);
    // As by default, so that a session that is left open keeps the JVM from ending.
    java.command().add(1, "-Ddatastax-java-driver.advanced.netty.daemon=false");
    java.command().add(table(stack));
    return Commands.finish(java).succeeded().lines();
  }

  private static String table(String stack) {
    return keyspace + "." + stack.replaceAll("\\W", "_");
  }

  private static List<Path> libraries(String stack) throws IOException {
    String classpath = Files.readString(projects.resolve(stack).resolve("libraries"));
    return Stream.of(classpath.split(File.pathSeparator, -1)).map(Path::of).toList();
  }

  private static List<String> jarNames(String stack) throws IOException {
    return libraries(stack).stream()
        .map(jar -> jar.getFileName().toString().replaceFirst("\\.jar$", ""))
        .toList();
  }
}
