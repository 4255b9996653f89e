package io.blindsum.core.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.core.BlindsumException;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The parts of {@code SCHEME:LOCATION?NAME=VALUE&NAME=VALUE}. A URI that is refused may hold a
 * secret, so no message quotes it. {@link java.net.URI} would, and takes no space in a file's name.
 */
record KeyWrapperUri(String scheme, String location, Map<String, String> parameters) {
  private static final Pattern FORM =
      Pattern.compile("([a-z][a-z0-9+.-]*):([^?\\p{Cntrl}]+)(?:\\?(\\P{Cntrl}*))?");

  static KeyWrapperUri parse(String uri) {
    Matcher parts = FORM.matcher(uri);
    if (!parts.matches()) {
      throw new BlindsumException(
          "the URI must have the form SCHEME:LOCATION, as in vault:transit/payroll");
    }
    Map<String, String> parameters = new HashMap<>();
    if (parts.group(3) != null) {
      for (String parameter : parts.group(3).split("&", -1)) {
        String[] pair = parameter.split("=", 2);
        if (pair.length < 2
            || pair[1].isEmpty()
            || parameters.put(pair[0], decode(pair[1])) != null) {
          throw new BlindsumException("each parameter of the URI must be NAME=VALUE, given once");
        }
      }
    }
    return new KeyWrapperUri(parts.group(1), decode(parts.group(2)), parameters);
  }

  private static String decode(String part) {
    // These are how URIs of other tools carry a user, a password or a PIN.
    if (part.chars().anyMatch(character -> "@=#".indexOf(character) >= 0)) {
      throw new BlindsumException(
          "the URI must hold no user, password, PIN or token. If @, = or # is part of a name,"
              + " write it as %40, %3D or %23");
    }
    try {
      return URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new BlindsumException("the URI has a % that starts no escape; write it as %25");
    }
  }
}
