package io.blindsum.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.policy.Policy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyWrapperUrisTest {
  @TempDir Path directory;

  private KeyWrapper wrapper(String uri) throws Exception {
    Path config = directory.resolve("blindsum.conf");
    Files.writeString(config, "blindsum.key-wrapper = \"" + uri + "\"");
    return Policy.load(config).keyWrapper(Map.of(), "words"::toCharArray);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                            | SCHEME:LOCATION
          hunter2                                       | SCHEME:LOCATION
          vault:                                        | SCHEME:LOCATION
          gcp-kms://hunter2                             | are aws-kms, pkcs11, pkcs12, vault
          vault:hunter2                                 | vault:MOUNT/KEY
          vault://host/transit/hunter2                  | vault:MOUNT/KEY
          vault:transit/../sys/hunter2                  | vault:MOUNT/KEY
          vault:transit/a%3Fhunter2                     | vault:MOUNT/KEY
          vault:hunter2@transit/a                       | no user, password, PIN or token
          vault:transit/a#hunter2                       | no user, password, PIN or token
          vault:transit/a?token=hunter2                 | no parameter but timeout
          vault:transit/a?hunter2=1                     | no parameter but timeout
          vault:transit/a?hunter2                       | NAME=VALUE
          vault:transit/a?timeout=hunter2               | number of seconds
          vault:transit/a?timeout=0                     | number of seconds
          aws-kms://alias/hunter2                       | arn:aws:kms:REGION
          aws-kms://arn:aws:s3:::hunter2                | arn:aws:kms:REGION
          aws-kms://id:hunter2@arn:aws:kms:a:1:key/b    | no user, password, PIN or token
          pkcs11:a.cfg?alias=a&pin=hunter2              | no parameter but alias and timeout
          pkcs11:a.cfg?alias=a;pin=hunter2              | no user, password, PIN or token
          pkcs11:token=a;pin-value=hunter2?alias=a      | no user, password, PIN or token
          pkcs12:a.p12?alias=a&password=hunter2         | no parameter but alias and timeout
          pkcs12:a.p12?alias=a&alias=hunter2            | given once
          pkcs12:%hunter2?alias=a                       | starts no escape
          pkcs12:%00hunter2?alias=a                     | no valid file
          pkcs12:a.p12                                  | ?alias=
          pkcs12:a.p12?alias=a                          | there is no file
          pkcs12:blindsum.conf?alias=a                  | cannot be read as a PKCS#12
          """)
  void should_refuse_a_bad_uri_without_repeating_it(String uri, String reason) {
    assertThatThrownBy(() -> wrapper(uri))
        .isInstanceOf(BlindsumException.class)
        .hasMessageContainingAll("blindsum.key-wrapper", reason)
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @Test
  void should_find_a_file_beside_the_config_whatever_its_name() throws Exception {
    KeyStores.pkcs12(directory.resolve("a+b c@2.p12"), "words");

    byte[] wrapped = wrapper("pkcs12:a+b c%402.p12?alias=blindsum").wrap(new byte[32]);

    assertThat(wrapper("pkcs12:a+b%20c%402.p12?timeout=60&alias=blindsum").unwrap(wrapped))
        .isEqualTo(new byte[32]);
  }
}
