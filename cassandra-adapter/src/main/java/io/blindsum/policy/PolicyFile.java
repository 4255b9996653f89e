package io.blindsum.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigUtil;
import com.typesafe.config.parser.ConfigDocument;
import com.typesafe.config.parser.ConfigDocumentFactory;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.DraftFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Adds entries to a policy file, or changes its key wrapper. The other text, comments included,
 * stays as it is, and the file is replaced in one step only after the new text has loaded. Threads
 * and processes take turns through a hidden {@code .lock} file beside it.
 */
public final class PolicyFile {
  private PolicyFile() {}

  /**
   * Adds a table with encrypted columns. Does nothing if the policy already says the same.
   *
   * @throws BlindsumException if the policy says something else about the table
   */
  public static void addTable(
      Path file,
      CqlIdentifier keyspace,
      CqlIdentifier table,
      Map<CqlIdentifier, ColumnPolicy> columns) {
    String name = name(keyspace, table);
    StringBuilder entry = new StringBuilder(PolicyKeys.tableKey(name)).append(" {\n");
    columns.forEach((column, policy) -> entry.append("  " + key(column) + " " + policy + "\n"));
    add(
        file,
        entry.append("}\n").toString(),
        policy -> {
          Optional<TablePolicy> existing = policy.table(keyspace, table);
          if (existing.isPresent() && !existing.get().columns().equals(columns)) {
            throw new BlindsumException(file + " already has another policy for " + name);
          }
          return existing.isPresent();
        });
  }

  /**
   * Adds a table to {@code plain-tables}. Does nothing if it is plain already.
   *
   * @throws BlindsumException if the policy encrypts the table
   */
  public static void addPlainTable(Path file, CqlIdentifier keyspace, CqlIdentifier table) {
    add(
        file,
        "blindsum.plain-tables += " + ConfigUtil.quoteString(name(keyspace, table)) + "\n",
        policy -> policy.isPlain(keyspace, table));
  }

  /**
   * Sets {@code keyring-id}. Does nothing if the policy has that id already.
   *
   * @throws BlindsumException if it has another
   */
  public static void addKeyringId(Path file, String id) {
    add(
        file,
        "blindsum.keyring-id = " + ConfigUtil.quoteString(id) + "\n",
        policy -> {
          if (!policy.keyringId().orElse(id).equals(id)) {
            throw new BlindsumException(file + " already has another keyring-id");
          }
          return policy.keyringId().isPresent();
        });
  }

  /**
   * Sets {@code key-wrapper}, or removes it if the URI is null. Does nothing if the policy already
   * says the same.
   *
   * @throws BlindsumException if a file that this one includes would overrule the change
   */
  public static void setKeyWrapper(Path file, @Nullable String uri) {
    String key = "blindsum.key-wrapper";
    Predicate<Policy> isSet = policy -> policy.keyWrapperUri().equals(Optional.ofNullable(uri));
    edit(
        file,
        text -> {
          ConfigDocument document = ConfigDocumentFactory.parseString(text);
          return uri == null
              ? document.withoutPath(key).render()
              : document.withValueText(key, ConfigUtil.quoteString(uri)).render();
        },
        isSet);
    if (!isSet.test(Policy.load(file))) {
      throw new BlindsumException(file + " takes key-wrapper from a file that it includes");
    }
  }

  private static void add(Path file, String entry, Predicate<Policy> isPresent) {
    edit(file, text -> extend(text, entry), isPresent);
  }

  private static synchronized void edit(
      Path file, UnaryOperator<String> change, Predicate<Policy> isPresent) {
    if (isPresent.test(Policy.load(file))) {
      return;
    }
    try {
      Path target = file.toRealPath();
      Path lock = target.resolveSibling("." + target.getFileName() + ".lock");
      try (FileChannel channel =
          FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        channel.lock();
        if (!isPresent.test(Policy.load(file))) {
          replace(target, change.apply(Files.readString(target)));
        }
      }
    } catch (IOException e) {
      throw new BlindsumException("Cannot update " + file + ": " + e, e);
    }
  }

  private static String extend(String text, String entry) {
    String appended = text + (text.endsWith("\n") ? "\n" : "\n\n") + entry;
    if (!text.matches("(?s)(?:\\s++|(?:#|//)[^\\n]*+)*+\\{.*")) {
      return appended;
    }
    // The whole file is in braces, as in JSON. A later brace may belong to a comment.
    for (int end = text.lastIndexOf('}'); end > 0; end = text.lastIndexOf('}', end - 1)) {
      String inserted = text.substring(0, end) + "\n" + entry + text.substring(end);
      if (isHocon(inserted)) {
        return inserted;
      }
    }
    return appended;
  }

  private static boolean isHocon(String text) {
    try {
      return !ConfigFactory.parseString(text).isEmpty();
    } catch (ConfigException e) {
      return false;
    }
  }

  private static void replace(Path target, String text) throws IOException {
    try (DraftFile file = new DraftFile(target)) {
      Path draft = file.path();
      Files.write(draft, text.getBytes(UTF_8), StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      try {
        Policy.load(draft);
      } catch (BlindsumException e) {
        throw new BlindsumException(
            String.valueOf(e.getMessage()).replace(draft.toString(), "Cannot add to " + target));
      }
      if (Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
        Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
      }
      file.publish();
    }
  }

  private static String name(CqlIdentifier keyspace, CqlIdentifier table) {
    return keyspace.asCql(true) + "." + table.asCql(true);
  }

  private static String key(CqlIdentifier column) {
    return column.asInternal().equals("migration") ? "MIGRATION" : word(column.asCql(true));
  }

  /** Quotes text for HOCON, unless it is a plain word. */
  static String word(String text) {
    boolean plain = text.matches("(?!true|false|null|include)[a-zA-Z][\\w-]*|[1-9]\\d{0,8}");
    return plain ? text : ConfigUtil.quoteString(text);
  }
}
