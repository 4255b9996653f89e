package io.blindsum.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.blindsum.EncryptedSession;
import io.blindsum.core.keys.Keyring;
import io.blindsum.internal.value.ValueText;
import io.blindsum.loader.LoadListener;
import io.blindsum.loader.LoadOptions;
import io.blindsum.loader.Loader;
import io.blindsum.policy.Policy;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PublicFilesIT {
  private final Keyring keyring = Keyring.generate();

  @TempDir Path folder;

  @Test
  void should_load_each_csv_spectrum_file_to_its_json() throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.list(TestData.file("csv-spectrum"))) {
      files = all.filter(file -> file.toString().endsWith(".csv")).toList();
    }
    assertThat(files).hasSize(11);
    String keyspace = SharedNode.newKeyspace();
    for (Path file : files) {
      String name = file.getFileName().toString().replace(".csv", "");
      List<Map<String, String>> expected = new ArrayList<>();
      for (JsonNode object :
          new ObjectMapper().readTree(file.resolveSibling(name + ".json").toFile())) {
        Map<String, String> row = new HashMap<>();
        object.fieldNames().forEachRemaining(key -> row.put(key, object.get(key).asText()));
        expected.add(row);
      }
      assertThat(loadAndRead(file, keyspace + ".t_" + name))
          .as(name)
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  @Test
  void should_load_the_national_history_to_its_known_sums() throws IOException {
    List<Map<String, String>> rows =
        loadAndRead(TestData.file("national-history.csv"), SharedNode.newKeyspace() + ".t");
    assertThat(rows).hasSize(420);
    assertThat(sum(rows, "deathincrease")).isEqualTo(515_148);
    assertThat(sum(rows, "totaltestresults")).isEqualTo(45_081_188_818L);
  }

  private static long sum(List<Map<String, String>> rows, String column) {
    return rows.stream().mapToLong(row -> Long.parseLong(row.get(column))).sum();
  }

  private List<Map<String, String>> loadAndRead(Path file, String table) throws IOException {
    Path config = Files.writeString(folder.resolve("blindsum.conf"), "blindsum {}\n");
    new Loader(new LoadOptions(table).withFile(file), LoadListener.SILENT)
        .load(SharedNode::newSession, config, () -> keyring);
    List<Map<String, String>> rows = new ArrayList<>();
    try (CqlSession session =
        EncryptedSession.wrap(SharedNode.newSession(), Policy.load(config), keyring)) {
      for (Row row : session.execute("SELECT * FROM " + table)) {
        Map<String, String> values = new HashMap<>();
        for (int i = 1; i < row.size(); i++) {
          String name = row.getColumnDefinitions().get(i).getName().asInternal();
          values.put(name, ValueText.EXPORT.text(row.getType(i), row.getBytesUnsafe(i)));
        }
        rows.add(values);
      }
    }
    return rows;
  }
}
