package io.blindsum.docs;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles the README's example, and runs it under the README's policy. */
class ReadmeIT {
  @Test
  void should_run_the_example(@TempDir Path directory) throws Exception {
    String keyspace = SharedNode.newKeyspace();
    String readme =
        Files.readString(Path.of("../README.md")).replace("hr.staff", keyspace + ".staff");
    Workspace workspace = Workspace.create(directory);
    workspace.configure(block(readme, "hocon"));
    Path source =
        workspace.write(
            "Example.java",
            """
            import com.datastax.oss.driver.api.core.CqlSession;
            import io.blindsum.EncryptedSession;
            public class Example {
              public static int run(CqlSession plainSession, java.nio.file.Path config) { %s }
            }
            """
                .formatted(block(readme, "java")));

    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {directory.toUri().toURL()})) {
      Object sum =
          loader
              .loadClass("Example")
              .getMethod("run", CqlSession.class, Path.class)
              .invoke(null, SharedNode.newSession(), workspace.config());

      assertThat(sum).isEqualTo(11300);
    }
  }

  private static String block(String markdown, String language) {
    Matcher block =
        Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL).matcher(markdown);
    assertThat(block.find()).as("a %s block", language).isTrue();
    return block.group(1);
  }
}
