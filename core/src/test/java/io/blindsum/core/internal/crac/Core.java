package io.blindsum.core.internal.crac;

import java.util.List;

/**
 * Stands in for {@code jdk.crac.Core} behind the real {@code org.crac}, which the POM points here.
 * It calls the hooks and copies nothing. Not thread-safe.
 */
public final class Core {
  private static final Context GLOBAL = new Context();
  private static Runnable betweenHooks = () -> {};

  private Core() {}

  public static Context getGlobalContext() {
    return GLOBAL;
  }

  /** Sets what the application's threads do during the next checkpoint. */
  public static void betweenNextHooks(Runnable work) {
    betweenHooks = work;
  }

  public static void checkpointRestore() {
    List<Resource> resources = GLOBAL.resources();
    for (int i = resources.size() - 1; i >= 0; i--) {
      resources.get(i).beforeCheckpoint(GLOBAL);
    }
    try {
      betweenHooks.run();
    } finally {
      betweenHooks = () -> {};
      resources.forEach(resource -> resource.afterRestore(GLOBAL));
    }
  }
}
