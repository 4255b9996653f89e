package io.blindsum.core.internal.crac;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;

/** Stands in for {@code jdk.crac.Context}, and like it holds resources weakly. Thread-safe. */
public final class Context {
  private final List<WeakReference<Resource>> resources = new CopyOnWriteArrayList<>();

  public void register(Resource resource) {
    resources.add(new WeakReference<>(resource));
  }

  List<Resource> resources() {
    return resources.stream().map(WeakReference::get).filter(Objects::nonNull).toList();
  }
}
