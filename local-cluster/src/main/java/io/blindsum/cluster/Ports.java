package io.blindsum.cluster;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.security.SecureRandom;
import java.util.List;

/**
 * The addresses of nodes. Node k serves CQL on 127.0.0.k and talks to its peers on 127.0.2.k, at
 * the same port number. So clusters whose CQL ports differ never compete for a storage port.
 */
final class Ports {
  // Below the ephemeral range, where any outgoing connection could take a stopped node's port.
  private static final int FIRST = 20_000;
  private static final int LAST = 32_000;
  private static final SecureRandom RANDOM = new SecureRandom();

  private Ports() {}

  static String clientHost(int node) {
    return "127.0.0." + node;
  }

  static String storageHost(int node) {
    return "127.0.2." + node;
  }

  /** Returns a port that is free on every address of a cluster of this size. */
  static int pick(int nodes) {
    for (int attempt = 1; ; attempt++) {
      int port = RANDOM.nextInt(FIRST, LAST);
      try {
        for (int node = 1; node <= nodes; node++) {
          requireFree(node, port);
        }
        return port;
      } catch (ClusterException e) {
        if (attempt == 100) {
          throw e;
        }
      }
    }
  }

  static boolean isFree(int node, int port) {
    return canBind(clientHost(node), port) && canBind(storageHost(node), port);
  }

  static void requireFree(int node, int port) {
    for (String host : List.of(clientHost(node), storageHost(node))) {
      if (!canBind(host, 0)) {
        throw new ClusterException(
            "Cannot listen on " + host + ". Add it as an alias of the loopback interface.");
      }
      if (!canBind(host, port)) {
        throw new ClusterException(
            "Port %d on %s is taken. Stop what listens there, or choose another port."
                .formatted(port, host));
      }
    }
  }

  private static boolean canBind(String host, int port) {
    try (ServerSocket socket = new ServerSocket()) {
      socket.setReuseAddress(true);
      socket.bind(new InetSocketAddress(host, port));
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
