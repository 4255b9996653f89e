package io.blindsum.loader.internal.table;

import io.blindsum.core.BlindsumException;
import java.text.Normalizer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the one column that an option names, by a header's spelling or by the column's own name.
 * Not thread-safe.
 */
final class ColumnLookup {
  /** What tells "Pay ($)" from "Pay (€)" and "Pay (%)", though no column's name keeps it. */
  private static final Pattern NOT_SYMBOLS = Pattern.compile("[^\\p{S}%#]");

  private record Spelt(String spelling, String column) {}

  private final Set<Spelt> names = new LinkedHashSet<>();

  void add(String spelling, String column) {
    names.add(new Spelt(Normalizer.normalize(spelling.strip(), Normalizer.Form.NFC), column));
  }

  /** The column that an earlier header had under just this spelling, if it had one. */
  @Nullable String columnSpelt(String spelling) {
    List<String> columns =
        spelling.isBlank() ? List.of() : columns(name -> name.spelling().equals(spelling.strip()));
    return columns.size() == 1 ? columns.get(0) : null;
  }

  /**
   * Returns the column.
   *
   * @throws BlindsumException if the name fits none or several
   */
  String find(String given) {
    String name = Normalizer.normalize(given.strip(), Normalizer.Form.NFC);
    String symbols = NOT_SYMBOLS.matcher(name).replaceAll("");
    String loose = ColumnNames.loosely(name);
    Predicate<Spelt> own = each -> each.column().equals(name);
    List<String> found = columns(each -> each.spelling().equals(name));
    if (found.isEmpty()) {
      found = columns(each -> each.spelling().equalsIgnoreCase(name));
    }
    if (found.isEmpty()) {
      found =
          columns(
              each ->
                  !loose.isEmpty()
                      && ColumnNames.loosely(each.spelling()).equals(loose)
                      && (symbols.isEmpty()
                          || NOT_SYMBOLS.matcher(each.spelling()).replaceAll("").equals(symbols)));
    }
    Set<String> fitting = new LinkedHashSet<>(found);
    fitting.addAll(columns(own));
    if (fitting.isEmpty()) {
      fitting.addAll(
          columns(each -> symbols.isEmpty() && each.column().equals(ColumnNames.normalize(name))));
    }
    if (fitting.size() == 1) {
      return fitting.iterator().next();
    }
    throw new BlindsumException(
        fitting.isEmpty()
            ? "There is no column %s. The columns are %s"
                .formatted(given, String.join(", ", columns(each -> true)))
            : "The name %s fits the columns %s. Spell it as the header does, or name the columns anew with --columns and --skip-lines"
                .formatted(given, String.join(" and ", fitting)));
  }

  private List<String> columns(Predicate<Spelt> condition) {
    return names.stream().filter(condition).map(Spelt::column).distinct().toList();
  }
}
