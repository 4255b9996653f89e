package io.blindsum.core.internal.cell;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.Mutations;
import io.blindsum.core.keys.Keyring;
import io.blindsum.core.scheme.RowCache;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheFileTest {
  private final Keyring keyring = Keyring.generate();
  private final Table first = new Table("first");
  private final Table second = new Table("second");
  private final CachePlan plan = plan(keyring, first, second);

  @TempDir Path folder;
  private CacheFile file;

  /** A table small enough to damage at every byte. */
  private static final class Table implements RowCache {
    private final String name;
    private List<byte[]> loaded = List.of();

    Table(String name) {
      this.name = name;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public int rowCount() {
      return 3;
    }

    @Override
    public int rowLength() {
      return 24;
    }

    @Override
    public byte[] buildRow(int index) {
      byte[] row = new byte[rowLength()];
      new Random(name.hashCode() + index).nextBytes(row);
      return row;
    }

    @Override
    public void load(IntFunction<byte[]> rows) {
      loaded = IntStream.range(0, rowCount()).mapToObj(rows).toList();
    }
  }

  @BeforeEach
  void write() {
    file = new CacheFile(folder.resolve("test.cache"));
    try (ShareThreads shares = new ShareThreads(plan, 2)) {
      file.write(plan, shares);
    }
  }

  @Test
  void should_give_back_rows_that_the_file_does_not_show() throws IOException {
    assertThat(file.load(plan)).isTrue();

    assertThat(second.loaded)
        .containsExactly(second.buildRow(0), second.buildRow(1), second.buildRow(2));
    assertThat(new String(Files.readAllBytes(file.path()), ISO_8859_1))
        .doesNotContain(new String(second.buildRow(1), ISO_8859_1), "second");
    assertThat(Files.getPosixFilePermissions(file.path()))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void should_have_the_layout_that_the_docs_give() throws Exception {
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file.path()));
    assertThat(take(bytes, 8)).asString(ISO_8859_1).isEqualTo("BSCACHE1");
    byte[] owner = take(bytes, 8);
    assertThat(owner).asHexString().isEqualToIgnoringCase(keyring.id() + "00000001");

    assertThat(openByHand(take(bytes, bytes.getInt()), owner, 0, ""))
        .asString(ISO_8859_1)
        .isEqualTo("\0\5first\0\0\0\3\0\0\0\30" + "\0\6second\0\0\0\3\0\0\0\30");
    for (Table table : List.of(first, second)) {
      for (int row = 0; row < 3; row++) {
        assertThat(openByHand(take(bytes, 12 + 24 + 16), owner, row, table.name()))
            .isEqualTo(table.buildRow(row));
      }
    }
    assertThat(bytes.remaining()).isZero();
  }

  @Test
  void should_load_what_it_has_after_the_policy_changed() {
    Table added = new Table("added");

    assertThat(file.load(plan(keyring, added, second))).isFalse();

    assertThat(second.loaded).hasSize(3);
    assertThat(added.loaded).isEmpty();
  }

  @Test
  void should_refuse_another_keyring_another_version_and_a_writer() {
    assertThatThrownBy(() -> file.load(plan(Keyring.generate(), first)))
        .hasMessageContaining("cannot be used");
    assertThatThrownBy(() -> file.load(plan(keyring.rotate().activate(), first)))
        .hasMessageContainingAll("belongs to version 1", "not to version 2");
    assertThatThrownBy(() -> file.load(plan(keyring.withOnlyGrants(Map.of()), first)))
        .hasMessageContaining("another key");
    assertThat(first.loaded).isEmpty();
  }

  @Test
  void should_keep_the_old_file_if_a_share_is_misplaced_foreign_or_missing() throws IOException {
    byte[] old = Files.readAllBytes(file.path());
    List<IntFunction<byte[]>> sources =
        List.of(
            index -> plan.buildShare(index == 4 ? 5 : index),
            index -> plan.buildShare(index == 4 ? 1 : index),
            plan(Keyring.generate(), first, second)::buildShare,
            index -> index == 4 ? new byte[0] : plan.buildShare(index));

    for (IntFunction<byte[]> source : sources) {
      assertThatThrownBy(() -> file.write(plan, source)).hasMessageContaining("is refused");
    }

    assertThat(file.path()).hasBinaryContent(old);
    assertThat(folder.toFile().list()).containsExactly("test.cache");
  }

  @Test
  void should_remove_the_draft_of_a_killed_writer_but_not_its_own() throws IOException {
    Files.createFile(folder.resolve(".test.cache.1.draft"));
    Files.createFile(folder.resolve("letter.draft"));

    file.write(
        plan,
        index -> {
          assertThat(file.removeDrafts()).isFalse();
          return plan.buildShare(index);
        });

    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("test.cache", "letter.draft");
    assertThat(file.removeDrafts()).isTrue();
  }

  @Test
  void should_notice_damage_to_any_byte() throws IOException {
    byte[] sound = Files.readAllBytes(file.path());
    for (int i = 0; i < sound.length; i++) {
      byte[] damaged = sound.clone();
      damaged[i] ^= 1;
      Files.write(file.path(), damaged);

      assertThatThrownBy(() -> file.verify(plan)).isInstanceOf(BlindsumException.class);
      assertThatThrownBy(() -> file.load(plan)).isInstanceOf(BlindsumException.class);
    }
    assertThat(second.loaded).isEmpty();
  }

  @Test
  void should_throw_only_our_exception_and_allocate_little_when_fuzzed() throws IOException {
    byte[] sound = Files.readAllBytes(file.path());
    Random random = new Random(7);
    for (int round = 0; round < 3000; round++) {
      byte[] mutant = Mutations.of(sound, random);
      Files.write(file.path(), mutant);

      assertThat(Mutations.isAccepted(() -> file.load(plan)))
          .isEqualTo(Arrays.equals(mutant, sound));
    }
  }

  private byte[] openByHand(byte[] part, byte[] owner, int row, String table)
      throws GeneralSecurityException {
    byte[] key = keyring.version(1).orElseThrow().deriveSecret("cache", new byte[] {0, 0, 0, 1});
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        Cipher.DECRYPT_MODE, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, part, 0, 12));
    cipher.updateAAD(ByteBuffer.allocate(12).put(owner).putInt(row).array());
    cipher.updateAAD(table.getBytes(ISO_8859_1));
    return cipher.doFinal(part, 12, part.length - 12);
  }

  private static byte[] take(ByteBuffer source, int length) {
    byte[] bytes = new byte[length];
    source.get(bytes);
    return bytes;
  }

  private static CachePlan plan(Keyring keyring, RowCache... tables) {
    return new CachePlan(new ShareSeal(keyring), List.of(tables));
  }
}
