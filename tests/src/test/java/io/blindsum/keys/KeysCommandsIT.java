package io.blindsum.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.core.internal.cell.CellEngine;
import io.blindsum.core.internal.cell.ColumnCipher;
import io.blindsum.core.internal.cell.RowKey;
import io.blindsum.core.keys.KeyringFile;
import io.blindsum.core.keys.Passphrase;
import io.blindsum.policy.Policy;
import io.blindsum.testing.Outcome;
import io.blindsum.testing.Workspace;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeysCommandsIT {
  @TempDir Path directory;
  private Workspace workspace;
  private String newPassphrase;
  private Path writerFile;

  @BeforeEach
  void generateKeys() {
    workspace = Workspace.create(directory);
    newPassphrase = "--new-passphrase-file=" + workspace.write("next", "battery staple\n");
    writerFile = directory.resolve("writer.keys");
  }

  private Outcome keys(String... arguments) {
    return workspace.runWithoutContact(
        Stream.concat(Stream.of("keys"), Stream.of(arguments)).toArray(String[]::new));
  }

  private List<String> states() {
    return keys("list").succeeded().lines().stream()
        .skip(2)
        .map(line -> line.strip().replaceAll(" .* ", " "))
        .toList();
  }

  @Test
  void should_rotate_and_then_activate() {
    assertThat(keys("activate").succeeded().out()).contains("already active");
    keys("rotate").succeeded();
    assertThat(states()).containsExactly("1 active", "2 pending");
    keys("activate").succeeded();
    assertThat(states()).containsExactly("1 old", "2 active");
  }

  @Test
  void should_change_the_passphrase() {
    assertThat(keys("passphrase").failure()).contains("--new-passphrase-file");
    keys("passphrase", newPassphrase).succeeded();
    assertThat(keys("list").failure()).contains("wrong passphrase");
    workspace.write("passphrase", "battery staple");
    assertThat(states()).containsExactly("1 active");
  }

  @Test
  void should_export_a_writer_for_the_columns_that_allow_one() {
    workspace.configure(
        "blindsum.tables.\"*.orders\" { note { type = text }, quantity { type = int } }");
    assertThat(keys("export-writer", writerFile.toString(), newPassphrase).status()).isEqualTo(2);
    Outcome outcome =
        keys("export-writer", writerFile.toString(), "--table=Shop.orders", newPassphrase)
            .succeeded();
    assertThat(outcome.out()).contains("shop.orders.note").doesNotContain("quantity");
    assertThat(outcome.err()).contains("shop.orders.quantity is left out");

    Policy policy = Policy.load(workspace.config());
    CqlIdentifier note = CqlIdentifier.fromCql("note");
    ColumnSpec spec =
        policy
            .tables()
            .get(0)
            .columns()
            .get(note)
            .spec(CqlIdentifier.fromCql("shop"), CqlIdentifier.fromCql("orders"), note);
    ColumnCipher writer =
        CellEngine.create(
                KeyringFile.open(writerFile, Passphrase.wrapper("battery staple".toCharArray())))
            .column(spec);
    RowKey row = RowKey.of(UTF_8.encode("parcel"));
    ByteBuffer cell = writer.seal(UTF_8.encode("fragile"), null, row);
    assertThat(CellEngine.create(policy.openKeyring()).column(spec).open(cell, row))
        .isEqualTo(UTF_8.encode("fragile"));
    assertThatThrownBy(() -> writer.open(cell, row)).hasMessageContaining("cannot read");
  }

  @Test
  void should_refuse_a_writer_that_is_useless_or_unsafe() {
    String file = writerFile.toString();
    assertThat(keys("export-writer", file, newPassphrase).failure()).contains("No column");
    workspace.configure("blindsum.tables.\"shop.orders\".note.type = text");
    assertThat(keys("export-writer", file, "--table=shop.odrers", newPassphrase).failure())
        .contains("shop.odrers");
    assertThat(
            keys("export-writer", file, "--new-passphrase-file=" + directory.resolve("passphrase"))
                .failure())
        .contains("another passphrase");
    assertThat(keys("export-writer", workspace.keyring().toString(), newPassphrase).failure())
        .contains("never overwritten");
    assertThat(writerFile).doesNotExist();
  }
}
