package io.blindsum.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DriverSessionsTest {
  @TempDir Path directory;

  @Test
  void should_put_the_config_over_the_defaults_and_flags_over_the_config() throws IOException {
    Path file =
        config(
            """
            basic { contact-points = ["a:1"], request.consistency = ALL }
            advanced.ssl-engine-factory.truststore-path = trust.p12
            """);

    Config settings = DriverSessions.settings(file, List.of());

    assertThat(settings.getStringList("basic.contact-points")).containsExactly("a:1");
    assertThat(settings.getString("basic.request.consistency")).isEqualTo("ALL");
    assertThat(settings.getString("advanced.ssl-engine-factory.truststore-path"))
        .isEqualTo(directory.resolve("trust.p12").toString());
    assertThat(DriverSessions.settings(file, List.of("b:2")).getStringList("basic.contact-points"))
        .containsExactly("b:2");
  }

  @Test
  void should_not_quote_a_password_from_a_config_that_does_not_parse() throws IOException {
    Path file = config("password hunter2");

    assertThatThrownBy(() -> DriverSessions.open(file, List.of()))
        .hasMessageContaining("not valid HOCON")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void should_refuse_a_contact_point_that_the_driver_would_skip() {
    assertThatThrownBy(() -> ContactPoint.requireUsable("no-port"))
        .hasMessageContaining("HOST:PORT");
  }

  private Path config(String settings) throws IOException {
    return Files.writeString(
        directory.resolve("blindsum.conf"), "datastax-java-driver {\n" + settings + "\n}");
  }
}
