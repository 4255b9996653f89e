package io.blindsum.loader.internal.table;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.CqlNames;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** From the names in a header to the names of columns. */
final class ColumnNames {
  private static final int MAX_LENGTH = 200;
  private static final Pattern LATIN_ACCENTS = Pattern.compile("(?<=[a-z])\\p{M}+");
  private static final Pattern GAPS = Pattern.compile("[^\\p{L}\\p{M}\\p{N}_]+");

  private ColumnNames() {}

  /** Lower case, Latin letters without their accents, and underscores between the words. */
  static String normalize(String name) {
    String cut = name.substring(0, Math.min(name.length(), MAX_LENGTH));
    String lower = Normalizer.normalize(cut, Normalizer.Form.NFKD).toLowerCase(Locale.ROOT);
    String bare = LATIN_ACCENTS.matcher(lower).replaceAll("");
    String words = GAPS.matcher(bare).replaceAll(" ").strip().replace(' ', '_');
    return Normalizer.normalize(words, Normalizer.Form.NFC);
  }

  /** What stays of a name whatever its case, spacing and punctuation. */
  static String loosely(String name) {
    return normalize(name).replace("_", "");
  }

  /**
   * Gives each field of a header a column of its own: the one that {@code earlier} headers spell
   * the same, or else one of those {@code known} if it matches.
   */
  static List<String> assign(List<String> header, ColumnLookup earlier, Collection<String> known) {
    List<String> wanted = new ArrayList<>();
    for (String spelt : header) {
      String same = earlier.columnSpelt(spelt);
      String match = same != null ? same : find(spelt, known);
      String name = match != null ? match : normalize(spelt);
      wanted.add(name.isEmpty() ? "column_" + (wanted.size() + 1) : name);
    }
    Set<String> reserved = Set.copyOf(wanted);
    Set<String> names = new LinkedHashSet<>();
    for (String name : wanted) {
      String free = name;
      for (int copy = 2; names.contains(free) || (copy > 2 && reserved.contains(free)); copy++) {
        free = name + "_" + copy;
      }
      names.add(free);
    }
    return List.copyOf(names);
  }

  /**
   * The one column that a name stands for, whatever its case and spacing; null if there is none.
   */
  private static @Nullable String find(String name, Collection<String> columns) {
    String normal = normalize(name);
    if (columns.contains(name)) {
      return name;
    } else if (columns.contains(normal)) {
      return normal;
    }
    String loose = loosely(name);
    List<String> matches =
        columns.stream().filter(column -> loosely(column).equals(loose)).toList();
    return matches.size() == 1 && !loose.isEmpty() ? matches.get(0) : null;
  }

  static String toCql(String name) {
    return CqlNames.cql(CqlIdentifier.fromInternal(name));
  }
}
