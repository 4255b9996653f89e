package io.blindsum.core.internal.crac;

/** Stands in for {@code jdk.crac.Resource}. */
public interface Resource {
  void beforeCheckpoint(Context context);

  void afterRestore(Context context);
}
