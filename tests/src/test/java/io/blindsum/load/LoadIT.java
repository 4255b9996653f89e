package io.blindsum.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.cql.Row;
import io.blindsum.loader.LoadListener;
import io.blindsum.loader.LoadOptions;
import io.blindsum.loader.LoadSummary;
import io.blindsum.loader.Loader;
import io.blindsum.testing.Commands;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadIT {
  private static Tables tables;

  @BeforeAll
  static void createWorkspace(@TempDir Path folder) {
    tables = new Tables(folder);
  }

  @Test
  void should_create_the_keyspace_the_table_and_the_policy() throws IOException {
    String table = SharedNode.newKeyspaceName() + ".staff";
    String file =
        "ID;Full Name;Pay;From;True\n1;\"x'); DROP TABLE staff --\";1.234,50;31.01.2024;yes\n2;;-0,25;;no\n";
    Outcome outcome = tables.load(file, table, "--key=id").succeeded();

    assertThat(outcome.out()).contains("Loaded 2 rows");
    assertThat(tables.export(table))
        .containsExactlyInAnyOrder(
            "id,from,full_name,pay,true",
            "1,2024-01-31,\"x'); DROP TABLE staff --\",1234.50,true",
            "2,,,-0.25,false");
    assertThat(Files.readString(tables.workspace.config())).contains(table, "scale = 2");
    Row stored = SharedNode.session().execute("SELECT * FROM " + table + " WHERE id = 1").one();
    assertThat(UTF_8.decode(stored.getByteBuffer("full_name")).toString()).doesNotContain("DROP");
  }

  @Test
  void should_reject_bad_rows_to_a_private_file_and_exit_with_3() throws IOException {
    String table = tables.newName();
    tables.load("id,pay\n1,1.50\n", table, "--key=id").succeeded();
    Outcome outcome = tables.load("id,pay\n2,2.25\n3,secret\n4\n5,0.125\n,6\n7,7\n", table);

    assertThat(outcome.status()).isEqualTo(3);
    assertThat(outcome.out()).contains("Loaded 2 rows", "Rejected 4 rows");
    assertThat(outcome.out() + outcome.err()).doesNotContain("secret");
    Path rejects = tables.workspace.config().resolveSibling(table + ".rejects.csv");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(rejects)))
        .isEqualTo("rw-------");
    assertThat(Files.readAllLines(rejects)).hasSize(5).startsWith("file,line,reason,id,pay");
    assertThat(Files.readAllLines(rejects).get(1))
        .endsWith(",3,column pay: the value is not a valid decimal,3,secret");
    assertThat(tables.export(table)).containsExactlyInAnyOrder("id,pay", "1,1.50", "2,2.25", "7,7");

    assertThat(tables.load("id,pay\n8,8\n9,x\n10,x\n11,1\n", table, "--max-errors=1").failure())
        .contains("line 4", "--max-errors", ".rejects.2.csv");
    assertThat(tables.export(table)).contains("8,8").doesNotContain("11,1");
    assertThat(tables.load("id,pay\n1,1\n", table, "--key=pay").failure())
        .contains("--key contradicts");
    assertThat(tables.load("id,wage\n1,1\n", table).failure()).contains("no column wage");
  }

  @Test
  void should_report_repeated_keys_and_let_the_later_row_win_if_asked() {
    StringBuilder file = new StringBuilder("k,v,w\n");
    for (int i = 1000; i > 0; i--) {
      file.append(i % 2).append(',').append(i).append(i > 2 ? ",old\n" : ",\n");
    }
    String table = tables.newName();
    Outcome outcome = tables.load(file.toString(), table, "--key=k", "--later-wins").succeeded();
    assertThat(outcome.out()).contains("Repeated keys: 998 rows");
    assertThat(outcome.err()).contains("line 4 repeats the key");
    assertThat(tables.export(table)).containsExactlyInAnyOrder("k,v,w", "0,2,", "1,1,");
  }

  @Test
  void should_add_nothing_for_the_same_file_and_overwrite_nothing_for_another(@TempDir Path other) {
    String table = tables.newName();
    String file = "v\n5\n5\n";
    tables.load(file, table).succeeded();
    List<UUID> ids = rowIds(table);
    Commands.runWithInput(
            file.getBytes(UTF_8), tables.workspace.arguments("load", "-", "--table", table))
        .succeeded();
    assertThat(rowIds(table)).hasSize(2).isEqualTo(ids);
    tables.load(file + "5\n", table).succeeded();
    assertThat(rowIds(table)).hasSize(5);

    // Whoever guesses the file but lacks the keyring gets other ids.
    SharedNode.session().execute("DROP TABLE " + table);
    Workspace stranger = Workspace.create(other);
    stranger
        .run("load", stranger.write("guess.csv", file).toString(), "--table", table)
        .succeeded();
    assertThat(rowIds(table)).hasSize(2).doesNotContainAnyElementsOf(ids);
  }

  @Test
  void should_refuse_an_existing_table_that_the_policy_does_not_name() {
    String table = tables.newName();
    SharedNode.session().execute("CREATE TABLE " + table + " (id int PRIMARY KEY, pay int)");
    assertThat(tables.load("id,pay\n1,2\n", table).failure()).contains("not in the policy");
    assertThat(SharedNode.session().execute("SELECT * FROM " + table).all()).isEmpty();
  }

  @Test
  void should_change_nothing_in_a_dry_run() throws IOException {
    String keyspace = SharedNode.newKeyspaceName();
    String config = Files.readString(tables.workspace.config());
    Outcome outcome =
        tables
            .load("v\n" + "1.5\n".repeat(5600), keyspace + ".t", "--dry-run", "--scheme=ckks")
            .succeeded();
    assertThat(outcome.out())
        .contains("v decimal", "scheme = ckks")
        .containsPattern("5,600 rows, about 1\\d\\d.\\d MB");
    assertThat(tables.workspace.config()).hasContent(config);
    assertThat(SharedNode.session().refreshSchema().getKeyspace(keyspace)).isEmpty();
  }

  @Test
  void should_load_a_thousand_paillier_rows_in_batches_that_the_server_takes() {
    String table = tables.newName();
    Outcome outcome =
        tables.load("v\n" + "7\n".repeat(1000), table, "--scheme=paillier").succeeded();
    assertThat(outcome.err()).contains("Expected size");
    assertThat(tables.export(table)).filteredOn(line -> line.endsWith(",7")).hasSize(1000);
  }

  @Test
  void should_load_every_row_once_across_shares() {
    String table = tables.newName();
    StringBuilder text = new StringBuilder("k,v\nbad\n");
    for (int i = 0; i < 300; i++) {
      text.append(i % 200).append(',').append(i).append('\n');
    }
    Path config = tables.workspace.config();
    LoadOptions options =
        new LoadOptions(table)
            .withFile(tables.workspace.write("shares.csv", text.toString()))
            .withKey("k")
            .withLaterWins(true)
            .withEncrypted(List.of());
    Loader loader = new Loader(options, LoadListener.SILENT);
    loader.createTable(SharedNode.session(), config);
    options.withShare(0, 2);
    LoadSummary first = loader.load(SharedNode::newSession, config, () -> null);
    options.withShare(1, 2);
    LoadSummary both = first.plus(loader.load(SharedNode::newSession, config, () -> null));

    assertThat(first.written()).isBetween(1L, 299L);
    assertThat(List.of(both.written(), both.repeatedKeys(), both.rejected()))
        .containsExactly(300L, 100L, 1L);
    assertThat(SharedNode.session().execute("SELECT sum(v) FROM " + table).one().getLong(0))
        .isEqualTo((100 + 299) * 100);
  }

  @Test
  void should_refuse_a_huge_field_and_take_a_large_one_under_a_small_heap() throws Exception {
    String table = tables.newName();
    Path huge = tables.workspace.write("huge.csv", "k,v\n1,\"" + "x".repeat(40 << 20) + "\"\n");
    assertThat(inSmallHeap(huge, table).failure()).contains("line 2", "16 MiB");
    Path large = tables.workspace.write("large.csv", "k,v\n1," + "x".repeat(12 << 20) + "\n");
    inSmallHeap(large, table).succeeded();
    assertThat(tables.export(table).get(1).length()).isEqualTo((12 << 20) + 2);
  }

  private static Outcome inSmallHeap(Path file, String table) throws Exception {
    String[] arguments =
        tables.workspace.arguments("load", file.toString(), "--table", table, "--key=k");
    return Commands.finish(Commands.process(List.of("-Xmx256m"), arguments));
  }

  private static List<UUID> rowIds(String table) {
    return SharedNode.session()
        .execute("SELECT row_id FROM " + table)
        .map(row -> row.getUuid(0))
        .all();
  }
}
