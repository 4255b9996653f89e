package io.blindsum.privatequery;

import io.blindsum.privatequery.internal.plan.Reply;
import io.blindsum.privatequery.internal.plan.RoutePlanner;
import io.blindsum.privatequery.internal.wire.MessageDecoder;
import io.blindsum.privatequery.internal.wire.ProviderCall;
import io.blindsum.privatequery.route.Route;
import io.blindsum.seal.internal.bfv.BfvKey;
import io.blindsum.seal.internal.bfv.BfvParameters;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** One provider and one analyst in this process, whose keys all tests share. */
final class Parties {
  /** The latest request and response of each kind. */
  static final Map<ProviderCall, byte[]> REQUESTS = new ConcurrentHashMap<>();

  static final Map<ProviderCall, byte[]> RESPONSES = new ConcurrentHashMap<>();
  static final List<ProviderCall> CALLS = Collections.synchronizedList(new ArrayList<>());
  static final QueryService SERVICE = new QueryService(ProviderLimits.DEFAULTS, operation -> {});
  static final AnalystStore NOTEBOOK = AnalystStore.in(newDirectory(), URI.create("test:parties"));
  static final QueryClient CLIENT = new QueryClient(Parties::exchange, NOTEBOOK);

  private static final Map<Route, BfvKey> KEYS = new EnumMap<>(Route.class);

  private Parties() {}

  static byte[] exchange(ProviderCall call, byte[] request, Consumer<byte[]> progress) {
    CALLS.add(call);
    REQUESTS.put(call, request);
    byte[] response = SERVICE.exchange(call, request, progress);
    RESPONSES.put(call, response);
    return response;
  }

  /** The least noise budget among the answers to the latest query, which took the route. */
  static int budgetLeft(Route route) {
    BfvParameters parameters = RoutePlanner.parameters(route);
    BfvKey key = KEYS.computeIfAbsent(route, unseen -> new BfvKey(parameters, secret(route)));
    return Reply.read(RESPONSES.get(ProviderCall.QUERY), parameters).answers().stream()
        .mapToInt(key::noiseBudget)
        .min()
        .orElse(Integer.MAX_VALUE);
  }

  private static byte[] secret(Route route) {
    return NOTEBOOK
        .read("keys " + route, page -> new MessageDecoder(page).bytes(1 << 14))
        .orElseThrow();
  }

  private static Path newDirectory() {
    try {
      return Files.createTempDirectory(Path.of("target"), "analyst");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
