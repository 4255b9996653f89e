package io.blindsum.proxy.internal.server;

import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

/**
 * What the proxy counts, in Prometheus's text format. No name or label holds anything of a
 * client's. Thread-safe.
 */
public final class ProxyMetrics {
  private final Map<String, LongSupplier> values = new ConcurrentSkipListMap<>();

  final LongAdder requests = counter("requests");
  final LongAdder errors = counter("errors");
  final LongAdder malformedFrames = counter("malformed_frames");
  final LongAdder refusedConnections = counter("refused_connections");
  final LongAdder refusedHandshakes = counter("refused_tls_handshakes");
  final LongAdder refusedLogins = counter("refused_logins");

  private LongAdder counter(String name) {
    LongAdder counter = new LongAdder();
    values.put(name + "_total", counter::sum);
    return counter;
  }

  public void gauge(String name, LongSupplier value) {
    values.put(name, value);
  }

  String text() {
    StringBuilder text = new StringBuilder();
    values.forEach(
        (name, value) ->
            text.append("# TYPE blindsum_proxy_")
                .append(name)
                .append(name.endsWith("_total") ? " counter" : " gauge")
                .append("\nblindsum_proxy_")
                .append(name)
                .append(' ')
                .append(value.getAsLong())
                .append('\n'));
    return text.toString();
  }
}
