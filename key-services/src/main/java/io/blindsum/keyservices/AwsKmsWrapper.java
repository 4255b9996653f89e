package io.blindsum.keyservices;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.Primitives;
import io.blindsum.core.internal.WrapperMarkers;
import io.blindsum.core.keys.KeyWrapper;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsClient;

/**
 * Calls KMS's Encrypt and Decrypt. Calls are rare and no one closes a wrapper, so each has a client
 * of its own. The SDK's exceptions can quote a request, so none becomes a cause. Thread-safe.
 */
final class AwsKmsWrapper implements KeyWrapper {
  private static final byte[] MARKER = "aws-kms:".getBytes(US_ASCII);
  private static final Map<String, String> CONTEXT = Map.of("blindsum", "keyring");

  private final String arn;
  private final String region;
  private final Duration timeout;

  AwsKmsWrapper(String arn, String region, Duration timeout) {
    this.arn = arn;
    this.region = region;
    this.timeout = timeout;
  }

  @Override
  public byte[] wrap(byte[] key) {
    SdkBytes plain = SdkBytes.fromByteArray(key);
    byte[] blob =
        call(
            "encrypt",
            new Redactor().hiding(Base64.getEncoder().encodeToString(key)),
            kms ->
                kms.encrypt(
                        request -> request.keyId(arn).encryptionContext(CONTEXT).plaintext(plain))
                    .ciphertextBlob());
    return Primitives.concatenate(MARKER, blob);
  }

  @Override
  public byte[] unwrap(byte[] wrapped) {
    if (!Arrays.equals(Arrays.copyOf(wrapped, MARKER.length), MARKER)) {
      throw WrapperMarkers.mismatch(wrapped, "AWS KMS");
    }
    SdkBytes blob =
        SdkBytes.fromByteArray(Arrays.copyOfRange(wrapped, MARKER.length, wrapped.length));
    // Without the key's id, KMS would also open a file that someone sealed under a key of theirs.
    return call(
        "decrypt",
        new Redactor(),
        kms ->
            kms.decrypt(
                    request -> request.keyId(arn).encryptionContext(CONTEXT).ciphertextBlob(blob))
                .plaintext());
  }

  private byte[] call(
      String action, Redactor redactor, Function<KmsClient, @Nullable SdkBytes> operation) {
    AwsCredentials credentials = credentials();
    redactor.hiding(credentials.secretAccessKey());
    if (credentials instanceof AwsSessionCredentials session) {
      redactor.hiding(session.sessionToken());
    }
    SdkBytes answer;
    try (KmsClient kms = client(credentials)) {
      answer = operation.apply(kms);
    } catch (AwsServiceException e) {
      throw new BlindsumException(
          "AWS KMS refused to %s with %s (HTTP %s): %s"
              .formatted(action, arn, e.statusCode(), redactor.quote(reason(e))));
    } catch (RuntimeException e) {
      throw new BlindsumException(
          "the call to AWS KMS in %s failed: %s"
              .formatted(region, redactor.quote(NetworkFailures.describe(e))));
    }
    if (answer == null) {
      throw new BlindsumException("AWS KMS's answer to " + action + " lacks its result");
    }
    return answer.asByteArray();
  }

  private static AwsCredentials credentials() {
    try (DefaultCredentialsProvider chain = DefaultCredentialsProvider.builder().build()) {
      return chain.resolveCredentials();
    } catch (SdkException e) {
      // The message lists the chain's sources, and then what each of them said.
      String reasons = String.valueOf(e.getMessage()).replaceFirst("(?s)^.*?\\) : \\[", "[");
      throw new BlindsumException("there are no credentials for AWS KMS: " + reasons);
    }
  }

  private KmsClient client(AwsCredentials credentials) {
    // These only free the thread of a call that its caller has given up.
    Duration limit = timeout.plusSeconds(1);
    return KmsClient.builder()
        .region(Region.of(region))
        .credentialsProvider(StaticCredentialsProvider.create(credentials))
        .httpClientBuilder(
            UrlConnectionHttpClient.builder().connectionTimeout(limit).socketTimeout(limit))
        .overrideConfiguration(configuration -> configuration.apiCallTimeout(limit))
        .build();
  }

  private static String reason(AwsServiceException refusal) {
    String code = refusal.awsErrorDetails().errorCode();
    String message = refusal.awsErrorDetails().errorMessage();
    if (code == null) {
      return "it gave no reason";
    }
    return message == null ? code : code + ": " + message;
  }
}
