package io.blindsum.docs;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.cql.ColumnDefinition;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.testing.Application;
import io.blindsum.testing.Commands;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.OutsideBuild;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Makes a Maven project of the README's dependency, policy and code. */
class NewProjectIT {
  private static final String POM =
      """
      <project>
        <modelVersion>4.0.0</modelVersion>
        <groupId>org.example</groupId>
        <artifactId>payroll</artifactId>
        <version>1</version>
        <properties><maven.compiler.release>17</maven.compiler.release></properties>
        <dependencies>%s</dependencies>
      </project>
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
    workspace.write("pom.xml", POM.formatted(readme.blocks("xml").get(0)));

    new OutsideBuild(repository, "core", "cassandra-adapter").compile(project);
    String libraries = Files.readString(project.resolve("libraries"));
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
        .noneMatch(
            jar ->
                jar.matches(
                    "(antlr|micrometer|cassandra-all|picocli|jline|jmh|commons-math|tpch).*"))
        .filteredOn(jar -> jar.startsWith("blindsum-"))
        .hasSize(2);
  }
}
