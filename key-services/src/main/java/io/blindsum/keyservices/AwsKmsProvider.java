package io.blindsum.keyservices;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.KeyWrapperProvider;
import io.blindsum.core.keys.KeyWrapperSettings;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * {@code aws-kms://KEY-ARN}: a symmetric key in AWS KMS. The SDK finds credentials and the endpoint
 * in the process's own environment, and not in that of the settings. Thread-safe.
 */
public final class AwsKmsProvider implements KeyWrapperProvider {
  private static final Pattern LOCATION =
      Pattern.compile("//(arn:aws[a-z-]*:kms:([a-z0-9-]+):\\d{12}:(?:key/[\\w-]+|alias/[\\w/-]+))");

  @Override
  public String scheme() {
    return "aws-kms";
  }

  @Override
  public KeyWrapper create(KeyWrapperSettings settings) {
    Matcher location = LOCATION.matcher(settings.location());
    if (!location.matches()) {
      throw new BlindsumException(
          "the URI must be aws-kms://arn:aws:kms:REGION:ACCOUNT:key/ID, or end in alias/NAME");
    }
    return new AwsKmsWrapper(location.group(1), location.group(2), settings.timeout());
  }
}
