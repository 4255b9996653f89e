package io.blindsum.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.testing.Application;
import io.blindsum.testing.Commands;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the docs' Java blocks. The resource {@code Examples.java.txt} has a place for each, with the
 * variables that the block takes as given and a check of what it did.
 */
class JavaExamplesIT {
  /** {@link NewProjectIT} runs its example. */
  private static final String README = "README.md";

  /** Pages whose blocks are quoted from a folder of sources, which other tests run. */
  private static final Map<String, String> QUOTED_FROM =
      Map.of("docs/examples.md", "examples/src", "docs/spark.md", "spark-jobs/src");

  @TempDir Path directory;

  @Test
  void should_compile_and_run_every_block() throws Exception {
    String keyspace = SharedNode.newKeyspace();
    Workspace workspace = Workspace.create(directory);
    workspace.configure(
        Page.read("docs/policy.md").blocks("hocon").get(0).replace("shop.", keyspace + "."));
    Path source =
        workspace.write("Examples.java", program().replaceAll("\\b(shop|hr)\\b", keyspace));
    Files.writeString(
        Files.createDirectories(directory.resolve("META-INF/services"))
            .resolve("io.blindsum.core.encoder.EncoderProvider"),
        "Examples$SmallValuesProvider\n");

    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, messages, messages, "-proc:none", "-encoding", "UTF-8", source.toString());
    assertThat(status).as("%s", messages.toString(UTF_8)).isZero();
    ProcessBuilder examples =
        Application.in(directory, System.getProperty("java.class.path"), "Examples");
    examples.environment().put("SOFTHSM2_CONF", directory.resolve("softhsm2.conf").toString());

    assertThat(Commands.finish(examples).succeeded().lines()).endsWith("All examples ran.");
  }

  @ParameterizedTest
  @MethodSource("quotingPages")
  void should_quote_sources_as_they_are(String page) throws IOException {
    StringBuilder sources = new StringBuilder();
    try (Stream<Path> files = Files.walk(Page.ROOT.resolve(QUOTED_FROM.get(page)))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".java")).toList()) {
        sources.append(withoutLayout(Files.readString(file)));
      }
    }

    assertThat(Page.read(page).blocks("java"))
        .isNotEmpty()
        .allMatch(block -> sources.indexOf(withoutLayout(block)) >= 0, "is in the sources");
  }

  static Set<String> quotingPages() {
    return QUOTED_FROM.keySet();
  }

  private static String withoutLayout(String code) {
    return code.replaceAll("//.*|\\s", "");
  }

  private static String program() throws IOException {
    String program;
    try (InputStream template = JavaExamplesIT.class.getResourceAsStream("Examples.java.txt")) {
      program = new String(template.readAllBytes(), UTF_8);
    }
    List<String> homeless = new ArrayList<>();
    for (Page page : Page.all()) {
      List<String> blocks = QUOTED_FROM.containsKey(page.name()) ? List.of() : page.blocks("java");
      for (int i = page.name().equals(README) ? 1 : 0; i < blocks.size(); i++) {
        String place = "<<" + page + " " + (i + 1) + ">>";
        if (!program.contains(place)) {
          homeless.add(place);
        }
        program = program.replace(place, blocks.get(i));
      }
    }
    assertThat(homeless).as("blocks with no place in Examples.java.txt").isEmpty();
    return program;
  }
}
