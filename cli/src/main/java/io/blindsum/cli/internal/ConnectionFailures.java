package io.blindsum.cli.internal;

import static io.blindsum.cli.internal.Failures.messageOf;
import static io.blindsum.cli.internal.Failures.rootMessage;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.NodeUnavailableException;
import com.datastax.oss.driver.api.core.auth.AuthenticationException;
import com.datastax.oss.driver.api.core.connection.ClosedConnectionException;
import com.datastax.oss.driver.api.core.connection.HeartbeatException;
import com.datastax.oss.driver.api.core.servererrors.CoordinatorException;
import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslClosedEngineException;
import io.netty.handler.ssl.SslHandshakeTimeoutException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketException;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/**
 * Says why Cassandra did not answer. The driver reports a failed first contact and a connection
 * that was lost later in the same way, but only the first can be the fault of the config.
 */
final class ConnectionFailures {
  private static final String TLS_SETTING = "datastax-java-driver.advanced.ssl-engine-factory";
  private static final String LOST = "Lost the connection to ";
  private static final String CHECK_NODES = ". Check the node and the network.";

  /** How the driver's messages name the first request on a connection. */
  private static final String FIRST_REQUEST = "(OPTIONS)";

  private static final int MOST_CAUSES = 50;

  private ConnectionFailures() {}

  /** Why no session could be opened. */
  static String atFirstContact(AllNodesFailedException failure, boolean usesTls) {
    return byNode(failure, causes -> ofFirstContact(causes, usesTls));
  }

  /** Why a request on an open session got no answer, or empty if that is not what failed. */
  static Optional<String> inSession(Throwable failure) {
    if (failure instanceof AllNodesFailedException all) {
      return Optional.of(
          all.getAllErrors().isEmpty()
              ? LOST + "every node of Cassandra. Check the nodes and the network."
              : byNode(all, ConnectionFailures::ofRequest));
    } else if (failure instanceof ClosedConnectionException
        || failure instanceof HeartbeatException) {
      return Optional.of(ofRequest(CauseChain.of(List.of(failure))).about("Cassandra"));
    }
    return Optional.empty();
  }

  /** Nodes that failed in the same way share a sentence. */
  private static String byNode(
      AllNodesFailedException failure, Function<CauseChain, Diagnosis> diagnose) {
    Map<Diagnosis, List<String>> addresses = new LinkedHashMap<>();
    failure
        .getAllErrors()
        .forEach(
            (node, errors) ->
                addresses
                    .computeIfAbsent(
                        diagnose.apply(CauseChain.of(errors)), key -> new ArrayList<>())
                    .add(node.getEndPoint().toString().replaceFirst("^.*/", "")));
    return addresses.isEmpty()
        ? messageOf(failure)
        : addresses.entrySet().stream()
            .map(each -> each.getKey().about("Cassandra at " + String.join(", ", each.getValue())))
            .collect(joining(" "));
  }

  private static Diagnosis ofFirstContact(CauseChain causes, boolean usesTls) {
    if (causes.has(AuthenticationException.class)) {
      return new Diagnosis(
          "Cannot log in to ",
          ". Check datastax-java-driver.advanced.auth-provider in the config. "
              + messageOf(causes.first(AuthenticationException.class)));
    } else if (causes.has(ConnectTimeoutException.class)) {
      return new Diagnosis(
          "Cannot reach ", ": connecting timed out. Check --contact, and any firewall on the way.");
    } else if (causes.has(ConnectException.class)) {
      return new Diagnosis(
          "Cannot reach ",
          ": %s. Check --contact, or run 'blindsum cluster start' for a local node."
              .formatted(rootMessage(causes.first(ConnectException.class))));
    } else if (causes.has(DriverTimeoutException.class, SslHandshakeTimeoutException.class)) {
      return new Diagnosis(
          "Timed out waiting for ",
          ", which took the connection but did not answer. Check the port and the node's load.");
    } else if (causes.has(NotSslRecordException.class)) {
      return new Diagnosis(
          "", " does not use TLS on that port. Check the port, or remove " + TLS_SETTING + ".");
    } else if (causes.has(SSLException.class)) {
      return new Diagnosis(
          "TLS with ",
          " failed. Check %s in the config: %s"
              .formatted(TLS_SETTING, rootMessage(causes.first(SSLException.class))));
    } else if (causes.has(SocketException.class) && !causes.has(ClosedConnectionException.class)) {
      return new Diagnosis(
          "Cannot reach ", ": " + rootMessage(causes.first(SocketException.class)) + ".");
    } else if (!causes.has(ClosedConnectionException.class, ClosedChannelException.class)) {
      return new Diagnosis("Cannot connect to ", ": " + rootMessage(causes.outermost()));
    } else if (!usesTls && messageOf(causes.outermost()).contains(FIRST_REQUEST)) {
      // A node that insists on TLS says nothing, so this is all that there is to go by.
      return new Diagnosis(
          "",
          " closed the connection before its first answer. If it needs TLS, set up %s in the config."
              .formatted(TLS_SETTING));
    }
    return new Diagnosis(LOST, " while connecting" + CHECK_NODES);
  }

  private static Diagnosis ofRequest(CauseChain causes) {
    if (causes.has(CoordinatorException.class)) {
      return new Diagnosis(
          "", " failed the request: " + messageOf(causes.first(CoordinatorException.class)));
    } else if (causes.has(HeartbeatException.class)) {
      return new Diagnosis(LOST, ", which stopped answering" + CHECK_NODES);
    } else if (causes.has(
        ClosedConnectionException.class, NodeUnavailableException.class, IOException.class)) {
      return new Diagnosis(LOST, CHECK_NODES);
    }
    return new Diagnosis("Cannot send the request to ", ": " + rootMessage(causes.outermost()));
  }

  /** The words on either side of the nodes' addresses. */
  private record Diagnosis(String before, String after) {
    String about(String nodes) {
      return before + nodes + after;
    }
  }

  /** One node's errors, with all that they wrap and suppress. */
  private record CauseChain(List<Throwable> causes) {
    static CauseChain of(List<Throwable> errors) {
      CauseChain chain = new CauseChain(new ArrayList<>());
      errors.forEach(chain::add);
      return chain;
    }

    /** Netty also reports a closed socket as a failure of TLS, which is its effect. */
    private void add(Throwable failure) {
      if (causes.size() >= MOST_CAUSES) {
        return;
      }
      causes.add(
          failure instanceof SslClosedEngineException ? new ClosedChannelException() : failure);
      if (failure.getCause() != null) {
        add(failure.getCause());
      }
      for (Throwable suppressed : failure.getSuppressed()) {
        if (!(failure instanceof ClosedChannelException && suppressed instanceof SSLException)) {
          add(suppressed);
        }
      }
    }

    Throwable outermost() {
      return causes.get(0);
    }

    boolean has(Class<?>... types) {
      return Stream.of(types).anyMatch(type -> causes.stream().anyMatch(type::isInstance));
    }

    Throwable first(Class<?> type) {
      return causes.stream().filter(type::isInstance).findFirst().orElseThrow();
    }
  }
}
