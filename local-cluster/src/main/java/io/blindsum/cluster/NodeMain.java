package io.blindsum.cluster;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * The main class of a node's JVM. Its class file is copied beside the node, so it may use nothing
 * but the JDK and can have no nested class.
 */
final class NodeMain {
  private NodeMain() {}

  /** Takes the file in which to list the live nodes, then {@code tied} or {@code detached}. */
  public static void main(String[] arguments) {
    if (arguments[1].equals("tied")) {
      Thread watcher = new Thread(NodeMain::haltWithParent, "parent-watcher");
      watcher.setDaemon(true);
      watcher.start();
    }
    try {
      Class.forName("org.apache.cassandra.service.CassandraDaemon")
          .getMethod("main", String[].class)
          .invoke(null, (Object) new String[0]);
      reportLiveNodes(Path.of(arguments[0]));
    } catch (ReflectiveOperationException | IOException | InterruptedException e) {
      System.err.println("ERROR " + (e.getCause() == null ? e : e.getCause()));
      Runtime.getRuntime().halt(1);
    }
  }

  /** Standard input is a pipe from the parent, which the kernel closes however the parent ends. */
  private static void haltWithParent() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      System.err.println("Lost the pipe from the parent process: " + e);
    }
    Runtime.getRuntime().halt(0);
  }

  private static void reportLiveNodes(Path file)
      throws ReflectiveOperationException, IOException, InterruptedException {
    Class<?> type = Class.forName("org.apache.cassandra.service.StorageService");
    Object service = type.getField("instance").get(null);
    Method liveMembers = type.getMethod("getLiveRingMembers", boolean.class);
    Path draft = Path.of(file + ".new");
    String reported = "";
    while (true) {
      String live = String.valueOf(liveMembers.invoke(service, true));
      if (!live.equals(reported)) {
        Files.move(Files.writeString(draft, live), file, StandardCopyOption.ATOMIC_MOVE);
        reported = live;
      }
      Thread.sleep(250);
    }
  }
}
