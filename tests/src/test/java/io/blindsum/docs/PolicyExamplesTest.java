package io.blindsum.docs;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.typesafe.config.ConfigFactory;
import io.blindsum.policy.Aggregation;
import io.blindsum.policy.Policy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PolicyExamplesTest {
  static List<Named<String>> blocks() throws IOException {
    List<Named<String>> blocks = new ArrayList<>();
    for (Page page : Page.all()) {
      page.blocks("hocon").forEach(block -> blocks.add(Named.of(page.name(), block)));
    }
    return blocks;
  }

  @ParameterizedTest
  @MethodSource("blocks")
  void should_encrypt_a_table_or_set_the_mode_of_a_profile(String hocon) {
    if (ConfigFactory.parseString(hocon).hasPath("blindsum")) {
      assertThat(Policy.parse(hocon).tables()).isNotEmpty();
      return;
    }
    try (DriverConfigLoader loader = DriverConfigLoader.fromString(hocon)) {
      assertThat(loader.getInitialConfig().getProfiles().values())
          .filteredOn(profile -> profile.isDefined(Aggregation.PROFILE_OPTION))
          .map(profile -> Aggregation.parse(profile.getString(Aggregation.PROFILE_OPTION)))
          .isNotEmpty();
    }
  }

  @Test
  void should_read_the_examples_policy_without_their_classes_as_the_command_does() {
    assertThat(Policy.load(Path.of("..", "examples", "blindsum.conf")).tables()).isNotEmpty();
  }
}
