package io.blindsum.keys;

import io.blindsum.testing.FreePort;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsClient;

/** moto's server, which stands in for AWS. The POM gives every test made-up credentials. */
final class Moto implements AutoCloseable {
  private final int port = FreePort.find();
  private final LoopbackServer server;
  private final KmsClient kms;

  Moto(Path home) throws IOException {
    server =
        new LoopbackServer(
            home,
            port,
            System.getenv().getOrDefault("BLINDSUM_PYTHON", "python3"),
            "-m",
            "moto.server",
            "--host=127.0.0.1",
            "--port=" + port);
    kms =
        KmsClient.builder()
            .endpointOverride(URI.create(address()))
            .region(Region.EU_WEST_2)
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create("made-up", "made-up")))
            .build();
  }

  String address() {
    return "http://127.0.0.1:" + port;
  }

  /** Creates a key, and returns its URI. */
  String newKey() {
    return "aws-kms://" + kms.createKey().keyMetadata().arn();
  }

  /** Creates a key with an alias, and returns the alias's URI. */
  String newAlias(String name) {
    String key = kms.createKey().keyMetadata().arn();
    kms.createAlias(request -> request.aliasName("alias/" + name).targetKeyId(key));
    return "aws-kms://" + key.replaceFirst("key/.*", "alias/" + name);
  }

  @Override
  public void close() {
    kms.close();
    server.close();
  }
}
