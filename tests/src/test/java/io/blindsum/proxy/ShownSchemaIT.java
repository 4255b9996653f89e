package io.blindsum.proxy;

import static io.blindsum.proxy.RawClient.codeOf;
import static io.blindsum.proxy.RawClient.rowsOf;
import static io.blindsum.proxy.RawClient.values;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.detach.AttachmentPoint;
import com.datastax.oss.driver.internal.core.type.DataTypeHelper;
import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.request.Register;
import com.datastax.oss.protocol.internal.response.Ready;
import com.datastax.oss.protocol.internal.response.event.SchemaChangeEvent;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import com.datastax.oss.protocol.internal.response.result.RawType;
import com.datastax.oss.protocol.internal.response.result.SchemaChange;
import io.blindsum.testing.RunningProxy;
import io.blindsum.testing.SharedNode;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ShownSchemaIT extends ProxyTestBase {
  @Override
  String rules() {
    return """
   tables."KS.moved" { stored-as = moved_v2, pay { type = bigint } }
   tables."KS.typed" {
     "\\"Odd name\\"" { type = "frozen<map<text, tuple<int, duration>>>" }
     home { type = "\\"Address\\"" }
     shared { type = "set<frozen<\\"Address\\">>" }
   }
   tables."KS.vectors" { v { type = "vector<float, 3>" }, w { type = "vector<frozen<list<text>>, 2>" } }
   """;
  }

  @Test
  void should_show_one_node_at_the_proxys_address() throws Exception {
    assertThat(
            rows(
                "SELECT rpc_address AS a, count(*), count(rpc_address) FROM system.local WHERE key = 'local'"))
        .containsExactly("'127.0.0.1',1,1");
    assertThat(rows("SELECT now() FROM system.local")).hasSize(1);
    assertThat(rows("SELECT * FROM system.peers_v2")).isEmpty();
    assertThat(rows("SELECT count(*) FROM system.peers")).containsExactly("0");
    assertThat(codeOf(client.ask("SELECT toJson(rpc_address) FROM system.local")))
        .isEqualTo(ErrorCode.INVALID);

    try (RunningProxy behind =
            RunningProxy.start(workspace, SharedNode.address(), "--advertise=127.0.0.9:1234");
        RawClient other = connect(behind, 4)) {
      other.ask("USE system");
      assertThat(rowsOf(other.ask("SELECT * FROM local")))
          .singleElement()
          .asString()
          .endsWith(",1234");
      assertThat(rowsOf(other.ask("SELECT JSON rpc_address, rpc_port FROM \"local\"")))
          .containsExactly("'{\"rpc_address\": \"127.0.0.9\", \"rpc_port\": 1234}'");
    }
  }

  @Test
  void should_show_a_live_schema_version_and_send_events() throws IOException {
    List<String> before = rows("SELECT schema_version FROM system.local");
    try (RawClient watcher = connect(proxy, 4)) {
      assertThat(watcher.ask(new Register(List.of("SCHEMA_CHANGE", "STATUS_CHANGE"))))
          .isInstanceOf(Ready.class);
      SharedNode.session().execute("CREATE TYPE " + keyspace + ".late (a int)");
      Frame event = watcher.receive();

      assertThat(event.streamId).isEqualTo(-1);
      assertThat(event.message)
          .usingRecursiveComparison()
          .isEqualTo(new SchemaChangeEvent("CREATED", "TYPE", keyspace, "late", null));
    }
    assertThat(rows("SELECT schema_version FROM system.local")).isNotEqualTo(before);
  }

  @Test
  void should_describe_a_table_as_the_node_describes_its_plain_twin() throws IOException {
    compareWithTwin(
        "typed",
        "CREATE TYPE \"Address\" (blob blob, zip smallint)",
        """
    CREATE TABLE typed (k int, c int, "Odd name" frozen<map<text, tuple<int, duration>>>, home "Address",
      shared set<frozen<"Address">> STATIC, photo blob, a map<text, frozen<tuple<int, int>>>, PRIMARY KEY (k, c)) WITH comment = 'it''s a blob'
    """);
  }

  @Test
  @Tag(SharedNode.CASSANDRA_5)
  void should_describe_vectors_as_the_node_does() throws IOException {
    compareWithTwin(
        "vectors",
        "CREATE TABLE vectors (k int PRIMARY KEY, v vector<float, 3>, w vector<frozen<list<text>>, 2>)");
  }

  private void compareWithTwin(String table, String... definitions) throws IOException {
    String twin = SharedNode.newKeyspace();
    try (RawClient direct = RawClient.ready(SharedNode.address(), 4)) {
      direct.ask("USE " + twin);
      for (String definition : definitions) {
        run(definition);
        direct.ask(definition);
      }
      String where = " WHERE keyspace_name = 'KS' AND table_name = '" + table + "'";
      for (String question :
          List.of(
              "DESC TABLE " + table,
              "SELECT * FROM system_schema.columns" + where,
              "SELECT type AS t, type FROM system_schema.columns" + where,
              "SELECT JSON column_name, type FROM system_schema.columns" + where,
              "SELECT comment FROM system_schema.tables" + where)) {
        List<String> expected =
            rowsOf(direct.ask(question.replace("KS", twin))).stream()
                .map(row -> row.replace(twin, keyspace))
                .toList();
        String ours = question.replace("KS", keyspace);
        assertThat(rows(ours)).isNotEmpty().isEqualTo(expected);
        assertThat(rowsOf(client.ask(new Execute(client.prepare(ours), values()))))
            .isEqualTo(expected);
      }
      Function<Message, List<String>> types =
          prepared ->
              ((Prepared) prepared)
                  .resultMetadata.columnSpecs.stream()
                      .map(
                          spec ->
                              spec.type instanceof RawType.RawCustom custom
                                  ? custom.className
                                  : DataTypeHelper.fromProtocolSpec(spec.type, AttachmentPoint.NONE)
                                      .toString()
                                      .replace(twin, keyspace))
                      .toList();
      assertThat(types.apply(client.ask(new Prepare("SELECT * FROM " + table))))
          .isEqualTo(types.apply(direct.ask(new Prepare("SELECT * FROM " + table))));
    } finally {
      SharedNode.session().execute("DROP KEYSPACE " + twin);
    }
  }

  @Test
  void should_show_a_migrated_table_under_the_applications_name() throws IOException {
    SharedNode.session()
        .execute("CREATE TABLE " + keyspace + ".moved (id int PRIMARY KEY, outdated int)");
    SchemaChange created =
        (SchemaChange) client.ask("CREATE TABLE moved (id int PRIMARY KEY, pay bigint, age int)");
    run("CREATE INDEX by_age ON moved (age)");
    String columns =
        "SELECT table_name, column_name, type FROM system_schema.columns WHERE keyspace_name = ";
    List<String> expected =
        List.of("'moved','age','int'", "'moved','id','int'", "'moved','pay','bigint'");

    assertThat(created.object).isEqualTo("moved");
    assertThat(rows(columns + "'" + keyspace + "' AND table_name IN ('moved', 'missing')"))
        .isEqualTo(expected);
    assertThat(
            rowsOf(
                client.ask(
                    new Execute(
                        client.prepare(columns + "? AND table_name = ?"),
                        values(text(keyspace), text("moved"))))))
        .isEqualTo(expected);
    assertThat(rows(columns + "'" + keyspace + "'"))
        .filteredOn(row -> row.contains("moved"))
        .isEqualTo(expected);
    for (String describe :
        List.of(
            "DESCRIBE moved",
            "DESCRIBE TABLE " + keyspace + ".moved WITH INTERNALS",
            "DESCRIBE KEYSPACE")) {
      assertThat(String.join("\n", rows(describe)))
          .contains(keyspace + ".moved (", "pay bigint", "by_age ON " + keyspace + ".moved ")
          .doesNotContain("moved_v2", "outdated", "blindsum-record");
    }
  }
}
