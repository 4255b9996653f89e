package io.blindsum.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.cluster.LocalCluster;
import io.blindsum.testing.Recorder;
import io.blindsum.testing.SharedNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** Sessions whose traffic is recorded, and the marks by which a test's secrets show in it. */
final class Wire implements AutoCloseable {
  /** What each secret text starts with. */
  static final String WORD = "classified";

  /** A secret number is this plus less than 65,536. */
  static final long NUMBER = 0x0011_2233_4455_0000L;

  private final Recorder recorder = new Recorder();
  private final List<CqlSession> sessions = new ArrayList<>();

  Wire() throws IOException {}

  CqlSession connect() {
    CqlSession session =
        CqlSession.builder()
            .addContactPoint(recorder.address())
            .withLocalDatacenter(LocalCluster.DATACENTER)
            .withConfigLoader(SharedNode.driverSettings().build())
            .build();
    sessions.add(session);
    return session;
  }

  /** The forms in which a secret has passed: as text, as bytes or as their hexadecimal digits. */
  List<String> leaks() {
    return Stream.of(
            WORD,
            HexFormat.of().formatHex(WORD.getBytes(UTF_8)),
            String.valueOf(NUMBER).substring(0, 10),
            "\0\u0011\"3DU",
            "001122334455")
        .filter(recorder.traffic()::contains)
        .toList();
  }

  boolean saw(String text) {
    return recorder.traffic().contains(text);
  }

  void forget() {
    recorder.forget();
  }

  @Override
  public void close() throws IOException {
    sessions.forEach(CqlSession::close);
    recorder.close();
  }
}
