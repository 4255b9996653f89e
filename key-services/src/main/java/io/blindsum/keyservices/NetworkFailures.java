package io.blindsum.keyservices;

import java.net.ConnectException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.channels.UnresolvedAddressException;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLException;

/** Says why a request got no usable answer. */
final class NetworkFailures {
  private NetworkFailures() {}

  /**
   * Quotes only the network's own exceptions. A parser's would quote an answer with a key in it.
   */
  static String describe(Throwable failure) {
    List<Throwable> chain = new ArrayList<>();
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      chain.add(cause);
    }
    Throwable root = chain.get(chain.size() - 1);
    if (root instanceof UnknownHostException || root instanceof UnresolvedAddressException) {
      return "its host name is unknown";
    } else if (chain.stream().anyMatch(ConnectException.class::isInstance)) {
      return "the connection was refused, or the host cannot be reached";
    } else if (chain.stream().anyMatch(SSLException.class::isInstance)) {
      return "TLS failed: " + root.getMessage();
    } else if (root instanceof SocketException) {
      return "the connection broke: " + root.getMessage();
    }
    return "no valid answer came (" + root.getClass().getName() + ")";
  }
}
