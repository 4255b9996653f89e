package io.blindsum.load;

import io.blindsum.testing.Outcome;
import io.blindsum.testing.SharedNode;
import io.blindsum.testing.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A workspace and a keyspace, in which tests load and export tables. */
final class Tables {
  final Workspace workspace;
  final String keyspace = SharedNode.newKeyspace();
  private int count;

  Tables(Path folder) {
    workspace = Workspace.create(folder);
  }

  String newName() {
    return keyspace + ".t" + ++count;
  }

  Outcome load(String content, String table, String... options) {
    return run(
        List.of("load", workspace.write("in.csv", content).toString(), "--table", table), options);
  }

  List<String> export(String table, String... options) {
    return run(List.of("export", "--table", table), options).succeeded().lines();
  }

  private Outcome run(List<String> command, String... options) {
    List<String> arguments = new ArrayList<>(command);
    arguments.addAll(List.of(options));
    return workspace.run(arguments.toArray(String[]::new));
  }
}
