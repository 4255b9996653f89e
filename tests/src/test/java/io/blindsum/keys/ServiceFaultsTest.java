package io.blindsum.keys;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.KeyStoreWrapper;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.KeyWrapperSettings;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.keys.KeyringFile;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A service that is down, slow or refusing is named, shows no secret, and costs no file. */
@Timeout(60)
class ServiceFaultsTest {
  private static final String ARN = "arn:aws:kms:eu-west-2:123456789012:key/made-up";
  private static final String AWS = "aws-kms://" + ARN;
  private static final String VAULT = "vault:transit/payroll";
  private static final String TOKEN = "made-up-token";

  private final Map<String, String> environment = new HashMap<>();
  private final Map<String, String> properties = new HashMap<>();
  @TempDir Path directory;
  private FaultyService service;
  private KeyWrapper local;
  private Path file;

  @BeforeEach
  void startService() throws Exception {
    service = new FaultyService();
    environment.putAll(Map.of("VAULT_ADDR", service.address(), "VAULT_TOKEN", TOKEN));
    properties.put("aws.endpointUrlKms", service.address());
    properties.put("aws.accessKeyId", "made-up-id");
    properties.put("aws.secretAccessKey", "made-up-secret");
    properties.put("aws.sessionToken", TOKEN);
    properties.forEach(System::setProperty);
    local =
        KeyStoreWrapper.of(
            KeyStores.pkcs12(directory.resolve("keys.p12"), "words"),
            "blindsum",
            "words".toCharArray());
    file = directory.resolve("blindsum.keys");
    KeyringFile.create(file, Keyring.generate(), local);
  }

  @AfterEach
  void stopService() {
    service.close();
    properties.keySet().forEach(System::clearProperty);
  }

  private KeyWrapper wrapper(String uri) {
    return new KeyWrapperSettings(uri, directory, environment, () -> new char[0]).createWrapper();
  }

  /** Tries to move the keyring to the service, and returns the message. */
  private String failureOf(String uri) throws Exception {
    byte[] before = Files.readAllBytes(file);
    Throwable failure = catchThrowable(() -> KeyringFile.rewrap(file, local, wrapper(uri)));

    assertThat(failure).isInstanceOf(BlindsumException.class);
    assertThat(file).hasBinaryContent(before);
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    assertThat(trace.toString())
        .doesNotContain(TOKEN, "made-up-secret")
        .as("a key in Base64")
        .doesNotContainPattern("[\\w+/]{43}=");
    assertThat(failure.getMessage())
        .containsIgnoringCase(uri.equals(AWS) ? "AWS KMS" : uri.substring(0, 3));
    return failure.getMessage();
  }

  @ParameterizedTest
  @ValueSource(strings = {AWS, VAULT})
  void should_name_a_service_that_is_down(String uri) throws Exception {
    service.close();
    assertThat(failureOf(uri)).contains("the connection was refused");
  }

  @ParameterizedTest
  @ValueSource(strings = {AWS, VAULT})
  void should_give_up_on_a_service_that_never_answers(String uri) throws Exception {
    assertThat(failureOf(uri + "?timeout=1")).contains(uri, "timed out", "1 s");
  }

  @ParameterizedTest
  @ValueSource(strings = {AWS, VAULT})
  void should_hang_up_on_a_service_that_drips_bytes(String uri) throws Exception {
    // This loads the client's classes, so that the next request is sent before its time is up.
    service.answer(400, request -> "{}");
    failureOf(uri);
    service.drip();

    assertThat(failureOf(uri + "?timeout=2")).contains(uri, "timed out");
    assertThat(service.hungUp.await(30, TimeUnit.SECONDS)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {AWS, VAULT})
  void should_quote_a_refusal_without_the_secrets_that_it_echoes(String uri) throws Exception {
    service.answer(
        403,
        request ->
            "{\"__type\": \"AccessDeniedException\", \"message\": \"%s\", \"errors\": [\"%<s\"]}"
                .formatted("not allowed: " + TOKEN + " " + request.body().replace('"', ' ')));
    assertThat(failureOf(uri)).contains("refused", "403", "not allowed: [hidden]");
  }

  @ParameterizedTest
  @ValueSource(strings = {AWS, VAULT})
  void should_quote_no_answer_that_it_does_not_understand(String uri) throws Exception {
    service.answer(200, request -> "<html>" + request.body());
    assertThat(failureOf(uri)).contains("answer");
    service.answer(200, request -> "{}");
    assertThat(failureOf(uri)).contains("answer");
  }

  @ParameterizedTest
  @ValueSource(strings = {AWS, VAULT})
  void should_follow_no_redirect(String uri) throws Exception {
    try (FaultyService elsewhere = new FaultyService()) {
      service.redirect(elsewhere.address());
      assertThat(failureOf(uri)).contains("307");
      assertThat(elsewhere.requests).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {AWS, VAULT})
  void should_quote_no_malformed_token(String uri) throws Exception {
    environment.put("VAULT_TOKEN", TOKEN + "\nmore");
    System.setProperty("aws.sessionToken", TOKEN + "\nmore");
    assertThat(failureOf(uri)).containsAnyOf("VAULT_TOKEN has", "IllegalArgumentException");
    assertThat(service.requests).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {AWS, VAULT})
  void should_call_no_service_for_another_kind_of_file(String uri) {
    assertThatThrownBy(() -> KeyringFile.open(file, wrapper(uri)))
        .hasMessageContaining("sealed by a key store's key");
    assertThat(service.requests).isEmpty();
  }

  @Test
  void should_stop_reading_an_answer_that_is_too_long() throws Exception {
    service.answer(200, request -> " ".repeat(3 << 20));
    assertThat(failureOf(VAULT)).contains("too long");
  }

  @Test
  void should_send_vaults_namespace_and_quote_no_bad_address() throws Exception {
    environment.put("VAULT_NAMESPACE", "finance/payroll");
    service.answer(503, request -> "{\"errors\": [\"Vault is sealed\"]}");
    assertThat(failureOf(VAULT)).contains(service.address(), "Vault is sealed");
    assertThat(service.requests.get(0).headers())
        .containsEntry("X-vault-namespace", List.of("finance/payroll"));

    for (String address :
        List.of(
            "",
            TOKEN,
            service.address().replace("//", "//me:" + TOKEN + "@"),
            service.address() + "?" + TOKEN)) {
      environment.put("VAULT_ADDR", address);
      assertThat(failureOf(VAULT)).contains("VAULT_ADDR");
    }
  }

  @Test
  void should_name_the_key_its_region_and_the_context_to_decrypt_in_aws_kms() {
    service.answer(400, request -> "{\"__type\": \"IncorrectKeyException\"}");

    assertThatThrownBy(() -> wrapper(AWS).unwrap("aws-kms:blob".getBytes(US_ASCII)))
        .hasMessageContainingAll("refused to decrypt", ARN, "IncorrectKeyException");

    assertThat(service.requests.get(0).body())
        .contains("\"KeyId\":\"" + ARN, "\"EncryptionContext\":{\"blindsum\":\"keyring\"}");
    assertThat(service.requests.get(0).headers().getFirst("Authorization"))
        .contains("/eu-west-2/kms/");
  }
}
