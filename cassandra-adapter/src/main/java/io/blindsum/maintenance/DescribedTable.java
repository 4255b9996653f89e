package io.blindsum.maintenance;

import io.blindsum.internal.cql.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The server's own text of a table, which has every option, even those that the driver does not
 * know. Immutable.
 *
 * @param columns the lines between the brackets, each after its line break
 * @param options each as {@code name = value}, or a clause such as CLUSTERING ORDER
 */
record DescribedTable(String columns, List<String> options) {
  private static final String WITH = "\n) WITH ";
  private static final String AND = "\n    AND ";
  private static final Pattern PROPERTY = Pattern.compile("(?!comment )\\w+ = ");

  /** Reads what DESCRIBE TABLE gives. */
  static DescribedTable of(String cql) {
    int with = cql.indexOf(WITH);
    List<String> options = new ArrayList<>();
    int start = with + WITH.length();
    int end = start;
    for (boolean quoted = false; end < cql.length() && (quoted || cql.charAt(end) != ';'); end++) {
      quoted ^= cql.charAt(end) == '\'';
      if (!quoted && cql.startsWith(AND, end)) {
        options.add(cql.substring(start, end));
        start = end + AND.length();
      }
    }
    options.add(cql.substring(start, end));
    return new DescribedTable(cql.substring(cql.indexOf('\n'), with), List.copyOf(options));
  }

  /** The options that have a name and a value, but for the comment. */
  List<String> properties() {
    return options.stream().filter(option -> PROPERTY.matcher(option).lookingAt()).toList();
  }

  /** This table without its {@link #properties}. */
  DescribedTable bare() {
    List<String> kept = new ArrayList<>(options);
    kept.removeAll(properties());
    return new DescribedTable(columns, List.copyOf(kept));
  }

  String createCql(QualifiedName name) {
    return "CREATE TABLE IF NOT EXISTS " + name + " (" + columns + WITH + String.join(AND, options);
  }
}
