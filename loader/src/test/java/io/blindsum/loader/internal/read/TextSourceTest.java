package io.blindsum.loader.internal.read;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextSourceTest {
  @TempDir Path folder;

  @Test
  void should_refuse_an_endless_line() {
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return 'x';
          }

          @Override
          public int read(byte[] target, int offset, int length) {
            Arrays.fill(target, offset, offset + length, (byte) 'x');
            return length;
          }
        };
    assertThatThrownBy(() -> TextSource.of("in", endless, null)).hasMessageContaining("16 MiB");
  }

  @Test
  void should_notice_a_file_that_changes_between_passes() throws IOException {
    Path file = Files.writeString(folder.resolve("in.csv"), "a\n1\n");
    try (TextSource source = TextSource.of(file, null)) {
      Files.writeString(file, "a\n2\n");
      try (Reader text = source.openText()) {
        assertThatThrownBy(() -> text.transferTo(Writer.nullWriter()))
            .hasMessageContaining("changed");
      }
    }
  }

  @Test
  void should_refuse_a_gzip_file_that_is_cut_short() throws IOException {
    Path file = folder.resolve("in.csv.gz");
    try (GZIPOutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(new byte[] {'a', '\n', '1', '\n'});
    }
    byte[] whole = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(whole, whole.length - 3));
    assertThatThrownBy(() -> TextSource.of(file, null))
        .hasMessageContainingAll("in.csv.gz", "ends too soon");
  }
}
