package io.blindsum.seal;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.cell.CellFormat;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MissingLibraryTest {
  @Test
  void should_fail_at_start_up_and_say_how_to_build_the_library() {
    assertThatThrownBy(() -> startUpWith(null))
        .hasMessageContainingAll(
            "shop.orders.total", "no native library for linux-", "mvn package -pl jni-seal");
  }

  @Test
  void should_fail_at_start_up_if_the_library_cannot_be_unpacked() throws Exception {
    InputStream unreadable = InputStream.nullInputStream();
    unreadable.close();

    assertThatThrownBy(() -> startUpWith(unreadable))
        .hasMessageContainingAll("did not load", "mvn package -pl jni-seal");
  }

  /** What reading a policy does for each column. */
  public static final class StartUp implements Runnable {
    @Override
    public void run() {
      CellFormat.of(Cells.column("ckks", "direct").build());
    }
  }

  /** Loads Blindsum afresh, from a class path that has this in place of the native library. */
  private static void startUpWith(InputStream library) throws Exception {
    URL[] path =
        Stream.of(ColumnSpec.class, LatticeScheme.class, StartUp.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .toArray(URL[]::new);
    Thread thread = Thread.currentThread();
    ClassLoader original = thread.getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(path, ClassLoader.getPlatformClassLoader()) {
          @Override
          public InputStream getResourceAsStream(String name) {
            return name.endsWith(".so") ? library : super.getResourceAsStream(name);
          }
        }) {
      thread.setContextClassLoader(loader);
      ((Runnable) loader.loadClass(StartUp.class.getName()).getConstructor().newInstance()).run();
    } finally {
      thread.setContextClassLoader(original);
    }
  }
}
