package io.blindsum.internal.cql;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tables of a statement that does not parse, by the words that introduce one in every
 * dialect of CQL. Used once, by one thread.
 */
public final class TableMentions {
  /*
   * A table that is missed would go unchecked, so the scan gives up on anything that hints at one.
   * Above all, each clause that carries values must be accounted for: INTO allows one VALUES,
   * UPDATE one SET and one WHERE, and so on. A second WHERE belongs to a table that was not found.
   */

  private static final Set<String> VERBS = Set.of("select", "insert", "update", "delete");
  private static final Set<String> IN_A_BLOCK =
      Set.of("", ";", "apply", "let", "if", "else", "end", "commit");
  private static final Set<String> TABLELESS_VERBS =
      Set.of("list", "grant", "revoke", "describe", "desc", "attach", "detach");
  private static final Set<String> TABLELESS_OBJECTS =
      Set.of(
          "keyspace schema role user service service_level function aggregate or type"
              .split(" ", -1));

  /**
   * One table.
   *
   * @param introducer the word before it, in lower case
   * @param start the position of its keyspace, or else of its name
   * @param end the position after its name
   */
  public record Mention(
      String introducer, @Nullable CqlIdentifier keyspace, CqlIdentifier name, int start, int end) {

    /** Whether the statement reads or writes its rows, as opposed to its definition. */
    public boolean isForRows() {
      return List.of("from", "join", "into", "update").contains(introducer);
    }
  }

  private final CqlWords words;
  private final boolean tableless;
  private final List<Mention> found = new ArrayList<>();
  private final Set<String> allowedClauses = new HashSet<>();
  private boolean afterTable;

  private TableMentions(CqlWords words) {
    this.words = words;
    this.tableless =
        TABLELESS_VERBS.contains(words.at(0))
            || (words.is(0, "create", "alter", "drop") && TABLELESS_OBJECTS.contains(words.at(1)));
  }

  /** All the tables of a statement, or empty if it may have others. */
  public static Optional<List<Mention>> in(CqlWords words) {
    TableMentions scan = new TableMentions(words);
    int position = 0;
    while (position >= 0 && position < words.size()) {
      position = scan.step(position);
    }
    return position < 0 || (scan.found.isEmpty() && !scan.tableless)
        ? Optional.empty()
        : Optional.of(List.copyOf(scan.found));
  }

  /** Returns the next position, or -1 to give up. */
  private int step(int position) {
    String word = words.at(position);
    if (word.equals(";") || VERBS.contains(word)) {
      allowedClauses.clear();
    }
    if (introducesTable(position)) {
      return readTable(position);
    }
    String clause = clauseAt(position);
    if ((clause != null && !allowedClauses.remove(clause))
        || (word.equals(",") && afterTable)
        || (word.equals("insert") && !words.is(position + 1, "into"))
        || (word.equals(";") && !mayFollowSemicolon(words.at(position + 1)))) {
      return -1;
    }
    afterTable &=
        clause == null
            && !words.is(position, "(", ";", "select", "order", "group", "with", "add", "drop");
    return position + 1;
  }

  private boolean mayFollowSemicolon(String next) {
    return words.is(0, "begin")
        ? VERBS.contains(next) || IN_A_BLOCK.contains(next)
        : next.isEmpty() || next.equals(";");
  }

  private boolean introducesTable(int position) {
    return switch (words.at(position)) {
      case "into", "update", "table", "columnfamily", "view" -> true;
      case "from" -> !tableless;
      case "truncate" -> !words.is(position + 1, "table", "columnfamily");
      case "join" -> !found.isEmpty() && words.isName(position + 1);
      case "like" -> words.is(0, "create") && afterTable;
      case "on" -> words.is(1, "index", "custom", "trigger") || words.is(2, "index");
      default -> false;
    };
  }

  private @Nullable String clauseAt(int position) {
    return switch (words.at(position)) {
      case "where" -> "where";
      case "set" -> words.is(position + 1, "<") ? null : "set";
      case "values" -> words.is(position - 1, ")") ? "values" : null;
      case "json" -> words.is(position + 1, "'", "?", ":") ? "values" : null;
      default -> null;
    };
  }

  private int readTable(int introducer) {
    int start = introducer + 1;
    if (words.is(start, "if")) {
      start += words.is(start + 1, "not") ? 3 : 2;
      if (!words.is(start - 1, "exists")) {
        return -1;
      }
    }
    boolean qualified = words.is(start + 1, ".");
    int name = qualified ? start + 2 : start;
    if (!words.isName(start) || !words.isName(name) || words.is(name + 1, ".")) {
      return -1;
    }
    String word = words.at(introducer);
    found.add(
        new Mention(word, qualified ? words.name(start) : null, words.name(name), start, name + 1));
    allowedClauses.clear();
    allowedClauses.addAll(
        switch (word) {
          case "into" -> List.of("values");
          case "from", "join", "on", "view" -> List.of("where");
          default -> List.of("set", "where");
        });
    afterTable = true;
    return name + 1;
  }
}
