package io.blindsum.cli.internal.commands;

import io.blindsum.cluster.LocalCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code blindsum demo}: the main job from start to end, on a node of its own. */
@Command(
    name = "demo",
    description = {
      "Load a table encrypted into a throwaway node, and have the server add it up.",
      "It needs no config, checks each result against the plain data, and leaves nothing behind."
    },
    footer = {"%nExample:", "  blindsum demo --scale 0.1"})
public final class DemoCommand extends AbstractCommand {
  // Makes the node log each query, so that the demo can show what really arrived.
  private static final String AUDIT =
      "{enabled: true, logger: [{class_name: FileAuditLogger}], included_categories: QUERY}";

  @Option(
      names = "--scale",
      paramLabel = "S",
      description = "The TPC-H scale factor, where 1 is 200,000 rows. Default: 0.01.")
  private double scale = 0.01;

  @Override
  protected void run() throws IOException {
    if (!(scale >= 0.0001 && scale <= 10)) {
      throw streams.usageError("--scale must be from 0.0001 to 10.");
    }
    streams.err().println("Starting a Cassandra node on loopback.");
    try (LocalCluster node = startNode()) {
      // Closing the node deletes its temporary directory, and the client's files with it.
      Path directory = Files.createDirectory(node.directory().resolve("client"));
      String contact = node.contactPoint().getHostString() + ":" + node.contactPoint().getPort();
      new DemoTour(directory, contact, node.log(1), streams.out()).run(scale);
    }
  }

  /** By default, a busy machine that holds up one function call for seconds ends the node. */
  private static LocalCluster startNode() {
    return LocalCluster.builder()
        .setting("audit_logging_options", AUDIT)
        .setting("user_defined_functions_warn_timeout", "10s")
        .setting("user_defined_functions_fail_timeout", "30s")
        .start();
  }
}
