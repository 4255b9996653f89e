package io.blindsum.internal.plan;

import io.blindsum.internal.cql.Command;
import java.util.regex.Pattern;

/** Says which indexes can find the cells of an encrypted column, which are blobs to the server. */
final class IndexKinds {
  private static final Pattern STORAGE_ATTACHED =
      Pattern.compile("(?i)\\b(sai|StorageAttachedIndex)\\b");
  private static final Pattern SASI = Pattern.compile("\\bSASIIndex\\b");
  private static final String WAY_OUT =
      "Create a regular secondary index: leave out CUSTOM and USING, or write"
          + " USING 'legacy_local_table' if the cluster's default is another kind";

  private IndexKinds() {}

  static void requireUsable(Command.CreateIndex index, ProtectedColumn column) {
    if (STORAGE_ATTACHED.matcher(index.using()).find()) {
      throw new Refusal(
          column,
          "so it is stored as a blob, which a storage-attached index does not take. " + WAY_OUT);
    } else if (SASI.matcher(index.using()).find()) {
      throw new Refusal(
          column,
          "and a SASI index would miss the rows whose cells have 1 KiB or more. " + WAY_OUT);
    } else if (index.hasOptions()) {
      throw new Refusal(column, "so an index can only match its cells whole. Drop the options");
    } else if (index.ofCollection()) {
      throw new Refusal(
          column,
          "so an index can only match its cells whole. Name the column without FULL, KEYS, VALUES or ENTRIES");
    }
  }
}
