package io.blindsum.docs;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.cql.ColumnDefinition;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.testing.Commands;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Makes a Maven project of the README's dependency, policy and code. It has a local repository of
 * its own, which is filled from the user's, so that nothing is installed there.
 */
class NewProjectIT {
  private static final String VERSION = System.getProperty("blindsum.version");
  private static final String POM =
      """
      <project>
        <modelVersion>4.0.0</modelVersion>
        <groupId>org.example</groupId>
        <artifactId>payroll</artifactId>
        <version>1</version>
        <properties><maven.compiler.release>17</maven.compiler.release></properties>
        <dependencies>%s</dependencies>
        <repositories><repository>%s</repository></repositories>
        <pluginRepositories><pluginRepository>%<s</pluginRepository></pluginRepositories>
      </project>
      """;
  private static final String USERS_REPOSITORY =
      """
      <id>users</id>
      <url>%s</url>
      <releases><checksumPolicy>ignore</checksumPolicy></releases>
      <snapshots><enabled>false</enabled></snapshots>
      """;
  private static final String MAIN =
      """
      import com.datastax.oss.driver.api.core.CqlSession;
      import io.blindsum.EncryptedSession;
      import java.nio.file.Path;

      public class Payroll {
        public static void main(String[] arguments) {
          %s
        }
      }
      """;

  @TempDir Path project;
  @TempDir Path repository;

  @Test
  void should_write_and_sum_with_the_adapter_alone() throws Exception {
    Page readme = Page.read("README.md");
    String keyspace = SharedNode.newKeyspaceName();
    Workspace workspace = Workspace.create(project);
    workspace.configure(readme.blocks("hocon").get(0).replaceAll("\\bhr\\b", keyspace));
    Files.writeString(
        Files.createDirectories(project.resolve("src/main/java")).resolve("Payroll.java"),
        MAIN.formatted(readme.blocks("java").get(0).replaceAll("\\bhr\\b", keyspace)));
    String users =
        USERS_REPOSITORY.formatted(Path.of(System.getProperty("blindsum.repository")).toUri());
    workspace.write("pom.xml", POM.formatted(readme.blocks("xml").get(0), users));
    install("blindsum-parent", Page.ROOT);
    install("blindsum-core", Page.ROOT.resolve("core"));
    install("blindsum-cassandra-adapter", Page.ROOT.resolve("cassandra-adapter"));

    String libraries = compile();
    Outcome outcome =
        Commands.finish(
            Application.in(project, "target/classes" + File.pathSeparator + libraries, "Payroll"));

    assertThat(outcome.succeeded().lines()).containsExactly("11300");
    assertThat(
            SharedNode.session()
                .execute("SELECT name, salary FROM " + keyspace + ".staff")
                .getColumnDefinitions())
        .map(ColumnDefinition::getType)
        .containsExactly(DataTypes.BLOB, DataTypes.BLOB);
    assertThat(List.of(libraries.split(File.pathSeparator, -1)))
        .map(jar -> Path.of(jar).getFileName().toString())
        .noneMatch(jar -> jar.matches("(cassandra-all|picocli|jline|jmh|commons-math|tpch).*"))
        .filteredOn(jar -> jar.startsWith("blindsum-"))
        .hasSize(2);
  }

  /** Lays out a module's POM and jar as {@code mvn install} does. */
  private void install(String artifact, Path module) throws IOException {
    Path directory = Files.createDirectories(repository.resolve("io/blindsum/" + artifact));
    Path release = Files.createDirectory(directory.resolve(VERSION));
    String name = artifact + "-" + VERSION;
    Files.copy(module.resolve("pom.xml"), release.resolve(name + ".pom"));
    if (!module.equals(Page.ROOT)) {
      Files.copy(module.resolve("target/" + name + ".jar"), release.resolve(name + ".jar"));
    }
  }

  /** Returns the project's libraries. The plugins are those that this build has fetched. */
  private String compile() throws IOException, InterruptedException {
    ProcessBuilder maven =
        new ProcessBuilder(
            "mvn",
            "-B",
            "-q",
            "-Dmaven.repo.local=" + repository,
            "-Dmdep.outputFile=libraries",
            "org.apache.maven.plugins:maven-compiler-plugin:3.14.1:compile",
            "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath");
    maven.environment().merge("MAVEN_OPTS", " -XX:TieredStopAtLevel=1", String::concat);
    Commands.finish(maven.directory(project.toFile())).succeeded();
    return Files.readString(project.resolve("libraries"));
  }
}
