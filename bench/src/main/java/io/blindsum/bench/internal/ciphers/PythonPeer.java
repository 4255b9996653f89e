package io.blindsum.bench.internal.ciphers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.bench.cells.Encrypter;
import io.blindsum.bench.cells.Workload;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * A Python library in a child process, which runs {@code peer.py}. The child reads its own clock,
 * and sleeps between turns. Not thread-safe.
 */
final class PythonPeer implements Workload, AutoCloseable {
  private final String library;
  private final Process process;
  private final BufferedWriter requests;
  private final BufferedReader replies;

  /** Starts the child, which makes its key while the caller goes on. */
  PythonPeer(String library, Path bin) throws IOException {
    this.library = library;
    try (InputStream script =
        Objects.requireNonNull(PythonPeer.class.getResourceAsStream("peer.py"))) {
      String source = new String(script.readAllBytes(), UTF_8);
      process =
          new ProcessBuilder(bin.resolve("python").toString(), "-I", "-c", source, library)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
    }
    requests = process.outputWriter(UTF_8);
    replies = process.inputReader(UTF_8);
  }

  @Override
  public double seconds(long[] values) throws IOException {
    requests.write(
        Arrays.stream(values).mapToObj(Long::toString).collect(Collectors.joining(" ", "", "\n")));
    requests.flush();
    String reply = replies.readLine();
    if (reply == null) {
      throw new IOException(
          "The Python process for " + library + " has ended. Its error is above.");
    }
    String[] fields = reply.split(" ", 2);
    Encrypter.requireTotal(new BigInteger(fields[1]), values);
    return Double.parseDouble(fields[0]);
  }

  @Override
  public void close() {
    process.destroy();
  }
}
