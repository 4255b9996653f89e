package io.blindsum.keyservices;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.keys.KeyWrapper;
import io.blindsum.core.keys.KeyWrapperProvider;
import io.blindsum.core.keys.KeyWrapperSettings;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * {@code vault:MOUNT/KEY}: a key in Vault's transit engine. The address and the token come from the
 * variables that Vault's own command reads. Thread-safe.
 */
public final class VaultProvider implements KeyWrapperProvider {
  private static final Pattern LOCATION = Pattern.compile("((?:\\w[\\w.-]*/)+)(\\w[\\w.-]*)");

  @Override
  public String scheme() {
    return "vault";
  }

  @Override
  public KeyWrapper create(KeyWrapperSettings settings) {
    Matcher location = LOCATION.matcher(settings.location());
    if (!location.matches()) {
      throw new BlindsumException(
          "the URI must be vault:MOUNT/KEY, as in vault:transit/payroll. The address goes in"
              + " VAULT_ADDR, and the token in VAULT_TOKEN");
    }
    VaultClient client = new VaultClient(new VaultEnvironment(settings.environment()));
    return new TransitWrapper(client, location.group(1), location.group(2));
  }
}
