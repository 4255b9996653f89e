package io.blindsum.record;

import io.blindsum.EncryptedSession;
import io.blindsum.testing.Workspace;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a workspace, and a keyspace that commands and clients share. */
abstract class WorkspaceTestBase {
  final Clients clients = new Clients();
  Workspace workspace;

  @BeforeEach
  void createWorkspace(@TempDir Path directory) {
    workspace = Workspace.create(directory);
  }

  @AfterEach
  void close() {
    clients.close();
  }

  void configure(String hocon) {
    workspace.configure("blindsum { " + hocon.replace("KS", clients.keyspace) + " }");
  }

  EncryptedSession application() {
    return EncryptedSession.wrap(clients.connect(clients.settings()), workspace.config());
  }
}
