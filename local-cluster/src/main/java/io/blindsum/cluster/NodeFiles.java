package io.blindsum.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Writes the files from which a node starts. */
final class NodeFiles {
  private NodeFiles() {}

  /** Writes the node's settings, which hold for every start until they are written again. */
  static void configure(
      ClusterLayout layout, int node, Map<String, String> settings, List<String> jvmOptions)
      throws IOException {
    Path directory = Files.createDirectories(layout.nodeDirectory(node));
    Files.writeString(directory.resolve("cassandra.yaml"), yaml(layout, node, settings));
    Files.write(directory.resolve("logback.xml"), resource("logback.xml"));
    Files.writeString(
        directory.resolve("jvm.options"),
        new String(resource("jvm.options"), UTF_8) + argumentFile(jvmOptions));
  }

  /** Writes what depends on where things are now, and returns the JVM's arguments. */
  static List<String> prepareLaunch(Path directory) throws IOException {
    Path mainClass = directory.resolve("boot/io/blindsum/cluster/NodeMain.class");
    Files.createDirectories(mainClass.getParent());
    Files.write(mainClass, resource("NodeMain.class"));

    String recorded = new String(resource("cassandra.classpath"), UTF_8);
    StringJoiner classpath = new StringJoiner(File.pathSeparator).add("boot");
    List<String> options = new ArrayList<>();
    for (Path jar : ServerJars.find(recorded, System.getenv())) {
      classpath.add(jar.toString());
      if (jar.getFileName().toString().startsWith("jamm-")) {
        options.add("-javaagent:" + jar);
      }
    }
    options.add("-Dcassandra.config=" + directory.resolve("cassandra.yaml").toUri());
    options.add("-Dcassandra.storagedir=" + directory);
    options.add("-Dlogback.configurationFile=logback.xml");
    // Native libraries are unpacked here, where a killed node's leftovers go with the cluster.
    options.add("-Djava.io.tmpdir=" + Files.createDirectories(directory.resolve("tmp")));
    options.add("-cp");
    options.add(classpath.toString());
    Files.writeString(directory.resolve("launch.options"), argumentFile(options));
    return List.of("@jvm.options", "@launch.options", NodeMain.class.getName());
  }

  static String yaml(ClusterLayout layout, int node, Map<String, String> settings)
      throws IOException {
    Properties defaults = new Properties();
    defaults.load(new ByteArrayInputStream(resource("defaults.properties")));
    Map<String, Object> lines = new TreeMap<>();
    defaults.forEach((key, value) -> lines.put(key.toString(), value));
    lines.put("cluster_name", "blindsum-" + layout.id());
    lines.put("initial_token", "'" + token(node, layout.nodes()) + "'");
    lines.put("listen_address", Ports.storageHost(node));
    lines.put("storage_port", layout.port());
    lines.put("rpc_address", Ports.clientHost(node));
    lines.put("native_transport_port", layout.port());
    lines.put("seed_provider", seedProvider(layout));
    lines.putAll(settings);
    StringBuilder text = new StringBuilder();
    lines.forEach((key, value) -> text.append(key).append(": ").append(value).append('\n'));
    return text.toString();
  }

  /** Every node is a seed, so that any node can restart while any other is down. */
  private static String seedProvider(ClusterLayout layout) {
    StringJoiner seeds = new StringJoiner(",");
    for (int node = 1; node <= layout.nodes(); node++) {
      seeds.add(Ports.storageHost(node) + ":" + layout.port());
    }
    return "[{class_name: org.apache.cassandra.locator.SimpleSeedProvider, parameters: [{seeds: '"
        + seeds
        + "'}]}]";
  }

  /** The middle of the node's even share of the ring. */
  private static long token(int node, int nodes) {
    BigInteger offset = BigInteger.valueOf(2L * node - 1).shiftLeft(63);
    return Long.MIN_VALUE + offset.divide(BigInteger.valueOf(nodes)).longValue();
  }

  private static String argumentFile(List<String> arguments) {
    StringBuilder text = new StringBuilder();
    for (String argument : arguments) {
      text.append('"').append(argument.replace("\\", "\\\\").replace("\"", "\\\"")).append("\"\n");
    }
    return text.toString();
  }

  private static byte[] resource(String name) throws IOException {
    try (InputStream stream = NodeFiles.class.getResourceAsStream(name)) {
      if (stream == null) {
        throw new ClusterException("local-cluster was built without " + name + ". Build it again.");
      }
      return stream.readAllBytes();
    }
  }
}
