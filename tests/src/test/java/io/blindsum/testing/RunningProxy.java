package io.blindsum.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import io.blindsum.cli.Blindsum;
import io.blindsum.cluster.LocalCluster;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A {@code blindsum proxy} on a free port of loopback, in this JVM or in one of its own. */
public final class RunningProxy implements AutoCloseable {
  private static final Pattern LISTENING = Pattern.compile("Listening on \\S+:(\\d+)\\R");
  private static final Pattern STATUS = Pattern.compile("metrics on (\\S+)");

  private final ByteArrayOutputStream output = new ByteArrayOutputStream();
  private final Thread thread;
  private final Process process;
  private final int port;

  private RunningProxy(Process process, String[] arguments) {
    this.process = process;
    this.thread =
        new Thread(
            () -> {
              if (process == null) {
                Blindsum.run(InputStream.nullInputStream(), output, output, arguments);
                return;
              }
              try {
                process.getInputStream().transferTo(output);
              } catch (IOException ended) {
                // The process was killed.
              }
            });
    thread.start();
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(20))
        .until(() -> LISTENING.matcher(output()).find() || !thread.isAlive());
    Matcher listening = LISTENING.matcher(output());
    assertThat(listening.find()).as(output()).isTrue();
    this.port = Integer.parseInt(listening.group(1));
  }

  /** Starts one that lets anyone in, unless the options have a {@code --listen}. */
  public static RunningProxy start(Workspace workspace, InetSocketAddress node, String... options) {
    return new RunningProxy(null, arguments(workspace, node, options));
  }

  /** The same in a JVM with this heap, which ends at its first lack of memory. */
  public static RunningProxy startProcess(
      Workspace workspace, InetSocketAddress node, int megabytes, String... options)
      throws IOException {
    List<String> jvm =
        List.of(
            "-Xmx" + megabytes + "m",
            "-XX:+ExitOnOutOfMemoryError",
            "-Dio.netty.leakDetection.level=advanced");
    return new RunningProxy(
        Commands.process(jvm, arguments(workspace, node, options))
            .redirectErrorStream(true)
            .start(),
        null);
  }

  private static String[] arguments(
      Workspace workspace, InetSocketAddress node, String... options) {
    List<String> all =
        new ArrayList<>(
            List.of(
                "proxy",
                "--config=" + workspace.config(),
                "--status=127.0.0.1:0",
                "--contact=" + node.getHostString() + ":" + node.getPort()));
    all.addAll(List.of(options));
    if (all.stream().noneMatch(option -> option.startsWith("--listen"))) {
      all.addAll(List.of("--listen=127.0.0.1:0", "--allow-anonymous"));
    }
    if (all.stream().noneMatch(option -> option.startsWith("--login-timeout"))) {
      all.add("--login-timeout=120");
    }
    return all.toArray(String[]::new);
  }

  public InetSocketAddress address() {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  public Process process() {
    return process;
  }

  /** All that it has written to standard output and standard error. */
  public String output() {
    return output.toString(UTF_8);
  }

  /** A builder of the plain driver's sessions, with the test's usual settings. */
  public CqlSessionBuilder driver() {
    return CqlSession.builder()
        .addContactPoint(address())
        .withLocalDatacenter(LocalCluster.DATACENTER)
        .withConfigLoader(SharedNode.driverSettings().build());
  }

  /** The status code and the body of a page, with a space between. */
  public String status(String path) throws IOException, InterruptedException {
    URI page =
        URI.create(STATUS.matcher(output()).results().findFirst().orElseThrow().group(1) + path);
    HttpResponse<String> response =
        HttpClient.newHttpClient()
            .send(HttpRequest.newBuilder(page).build(), HttpResponse.BodyHandlers.ofString());
    return response.statusCode() + " " + response.body().strip();
  }

  public long metric(String name) throws IOException, InterruptedException {
    return Long.parseLong(
        Pattern.compile("(?m)^blindsum_proxy_" + name + " (\\d+)$")
            .matcher(status("/metrics"))
            .results()
            .findFirst()
            .orElseThrow()
            .group(1));
  }

  @Override
  public void close() throws InterruptedException {
    if (process == null) {
      thread.interrupt();
    } else {
      process.toHandle().destroyForcibly();
    }
    thread.join();
    assertThat(output()).doesNotContain("Unexpected", "LEAK", "OutOfMemory");
  }
}
