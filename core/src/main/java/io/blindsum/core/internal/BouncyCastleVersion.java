package io.blindsum.core.internal;

import io.blindsum.core.BlindsumException;
import java.security.CodeSource;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Refuses a BouncyCastle on which a later call would fail with a linkage error. Thread-safe. */
public final class BouncyCastleVersion {
  /*
   * The check goes by classes, since a jar that merges an application's libraries loses their
   * manifests. The artifacts bcprov-jdk15on and bcprov-jdk18on hold the same packages, so Maven
   * keeps both. If the old one comes first, it gives the classes that it has and the new one gives
   * the rest, which do not fit them.
   */
  private static final String IN_EVERY_VERSION = "org.bouncycastle.crypto.engines.AESEngine";
  private static final String SINCE_OLDEST = "org.bouncycastle.crypto.hpke.HPKE";
  private static final String OLDEST = "1.73";

  private static final @Nullable String UNFIT = describeIfUnfit();

  private BouncyCastleVersion() {}

  /**
   * Checks the BouncyCastle that comes first on the class path.
   *
   * @throws BlindsumException with the version that was found, and the one that is needed
   */
  public static void require() {
    if (UNFIT != null) {
      throw new BlindsumException(
          "Blindsum needs BouncyCastle %s or later, but the class path has %s. Use a recent org.bouncycastle:bcprov-jdk18on, and exclude every other bcprov artifact"
              .formatted(OLDEST, UNFIT));
    }
  }

  private static @Nullable String describeIfUnfit() {
    Class<?> first = find(IN_EVERY_VERSION);
    if (first == null) {
      return "none";
    }
    Class<?> recent = find(SINCE_OLDEST);
    String place = placeOf(first);
    if (recent != null && placeOf(recent).equals(place)) {
      return null;
    }
    Package library = first.getPackage();
    boolean ownManifest = "BouncyCastle.org".equals(library.getImplementationVendor());
    String version = ownManifest ? library.getImplementationVersion() : null;
    return Objects.requireNonNullElse(version, "an older one") + " in " + place;
  }

  private static @Nullable Class<?> find(String name) {
    try {
      return Class.forName(name, false, BouncyCastleVersion.class.getClassLoader());
    } catch (ClassNotFoundException absent) {
      return null;
    }
  }

  private static String placeOf(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    return source == null ? "the JVM's own classes" : String.valueOf(source.getLocation());
  }
}
