package io.blindsum.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyWrapperLineTest {
  private static final String URI = "pkcs12:a \"b\".p12?alias=c";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# kept\nblindsum.keyring = a.keys",
        "blindsum { keyring = a.keys, tables.\"a.b\".c.type = int } # kept",
        "blindsum { key-wrapper = \"vault:a/b\", keyring = a.keys } # kept",
        "blindsum { keyring = a.keys, key-wrapper = \"vault:a/b\" } # kept",
        "# kept\n{\"blindsum\": {\"key-wrapper\": \"vault:a/b\", \"keyring\": \"a.keys\"}}",
        "uri = \"vault:a/b\" # kept\nblindsum { keyring = a.keys\n key-wrapper = ${uri}\n}",
        """
        blindsum {
          key-wrapper = "vault:a/b" # first
          tables."a.b".c.type = int # kept
        }
        blindsum.key-wrapper = "vault:a/c"
        blindsum.plain-tables += "a.d"
        blindsum.tables."a.e" { f { type = text } }
        """
      })
  void should_change_the_key_wrapper_and_nothing_else(String text, @TempDir Path directory)
      throws IOException {
    Path file = Files.writeString(directory.resolve("blindsum.conf"), text);
    Config others = otherSettings(file);

    PolicyFile.setKeyWrapper(file, URI);
    assertThat(Policy.load(file).keyWrapperUri()).contains(URI);
    assertThat(otherSettings(file)).isEqualTo(others);

    Files.writeString(file, text);
    PolicyFile.setKeyWrapper(file, null);
    assertThat(Policy.load(file).keyWrapperUri()).isEmpty();
    assertThat(otherSettings(file)).isEqualTo(others);
    assertThat(file).content().contains("# kept");
  }

  private static Config otherSettings(Path file) {
    return ConfigFactory.parseFile(file.toFile()).resolve().withoutPath("blindsum.key-wrapper");
  }
}
