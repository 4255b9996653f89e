package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.CqlSyntaxException;
import io.blindsum.internal.cql.CqlWords;
import io.blindsum.internal.cql.ParsedCql;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.cql.SystemKeyspaces;
import io.blindsum.internal.cql.TableMentions;
import io.blindsum.internal.cql.TableMentions.Mention;
import io.blindsum.policy.TablePolicy;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Leaves a statement that does not parse to the server, if it is certain to involve no protected
 * table. Each table that it names must exist and be plain by the policy, its record and its sample,
 * and no other word may name one that is not. Any word might be a value, so no refusal quotes one
 * that is not known to be a name. Used once, by one thread.
 */
final class UnparsedPlanner {
  private static final Pattern WORD = Pattern.compile("\\w+");

  private final Catalog catalog;
  private final @Nullable CqlIdentifier defaultKeyspace;
  private final CqlSyntaxException error;
  private final CqlWords words;
  private final Rewriter rewriter;
  private final AgreementPlanner agreement;
  private final Set<String> protectedNames = new HashSet<>();
  private final Set<CqlIdentifier> keyspaces = new HashSet<>();
  private final Set<CqlIdentifier> columns = new HashSet<>();
  private final Set<QualifiedName> checked = new HashSet<>();
  private final String text;

  UnparsedPlanner(
      String text,
      @Nullable CqlIdentifier defaultKeyspace,
      Catalog catalog,
      SessionState session,
      CqlSyntaxException error) {
    this.text = text;
    this.catalog = catalog;
    this.defaultKeyspace = defaultKeyspace;
    this.error = error;
    this.words = CqlWords.of(text).orElseThrow(() -> error);
    this.rewriter = new Rewriter(new ParsedCql(text, new Command.Other(), List.of()));
    this.agreement = new AgreementPlanner(catalog, session, rewriter);
    for (TablePolicy table : catalog.policy().tables()) {
      protectedNames.add(folded(table.table().asInternal()));
      table
          .describedTables()
          .forEach(each -> protectedNames.add(folded(each.storedName().asInternal())));
    }
    if (defaultKeyspace != null) {
      keyspaces.add(defaultKeyspace);
    }
  }

  /** A plan that sends the text as it is. Throws the parser's error, or a refusal, if in doubt. */
  Plan plan() {
    List<Mention> mentions = TableMentions.in(words).orElseThrow(() -> error);
    UnparsedValues values = new UnparsedValues(words, rewriter, error);
    BitSet tableNames = new BitSet();
    for (Mention mention : mentions) {
      tableNames.set(mention.start(), mention.end());
      Optional<ExpectedTable> table = check(mention, mentions.get(0));
      if (table.isPresent() && mention.isForRows()) {
        values.plan(mention, table.get());
      }
    }
    if (words.is(0, "alter", "drop") && words.is(1, "type")) {
      requireUnusedType(words.is(2, "if") ? 4 : 2);
    }
    for (int i = 0; i < words.size(); i++) {
      if (!tableNames.get(i) && words.isName(i) && !isColumn(i)) {
        requireHarmless(words.name(i), qualifierOf(i));
      }
    }
    if (words.hasDoubtfulQuoting()) {
      requireHarmlessHoweverQuoted();
    }
    agreement.requireSamples(false);
    rewriter.dependOnConstants();
    return rewriter.planWrite(ResultCells.CLEAR, Optional.empty());
  }

  /** Returns the table, unless it is one of the system's or is being created. */
  private Optional<ExpectedTable> check(Mention mention, Mention first) {
    CqlIdentifier keyspace = mention.keyspace();
    if (keyspace == null) {
      // A view's table is in the view's keyspace.
      boolean ofView = first.introducer().equals("view") && first.keyspace() != null;
      keyspace = ofView ? first.keyspace() : defaultKeyspace;
    }
    // A concurrent USE could point a bare name at a protected table of another keyspace.
    if (keyspace == null
        || (mention.keyspace() == null && isProtectedName(mention.name()))
        || catalog.entryFor(keyspace, mention.name()).isPresent()) {
      throw error;
    }
    keyspaces.add(keyspace);
    QualifiedName name = new QualifiedName(keyspace, mention.name());
    if (SystemKeyspaces.contains(keyspace)) {
      return Optional.empty();
    }
    Optional<ExpectedTable> table = catalog.expected(name);
    boolean mayBeView = !List.of("into", "update", "table").contains(mention.introducer());
    boolean created = words.is(0, "create") && mention.equals(first);
    if (table.isEmpty() && created && mention.introducer().equals("view")) {
      return table;
    } else if (table.isEmpty() && created && words.is(1, "table", "columnfamily")) {
      if (!catalog.policy().isPlain(keyspace, mention.name())) {
        throw error;
      }
      return table;
    } else if (table.isEmpty()
        || (mayBeView && catalog.mightBeProtectedView(keyspace, mention.name()))) {
      throw new PlainTableMismatch(
          name,
          "%s, and the table at %s is unknown"
              .formatted(error.getMessage(), words.place(mention.start())));
    } else if (!mention.isForRows() && table.get().schema().comment().isMarked()) {
      throw error; // It might replace or copy the record.
    }
    requirePlain(name, table.get());
    columns.addAll(table.get().schema().columns().keySet());
    return table;
  }

  private void requirePlain(QualifiedName name, ExpectedTable table) {
    if (table.rules().isPresent()) {
      throw error;
    } else if (checked.add(name)) {
      var unused = catalog.policyOf(name.keyspace(), name.table()); // Refuses an unlisted table.
      agreement.require(name, column -> true, column -> true);
    }
  }

  private void requireUnusedType(int start) {
    int name = words.is(start + 1, ".") ? start + 2 : start;
    CqlIdentifier keyspace = name > start ? qualifierOf(name) : defaultKeyspace;
    if (keyspace == null || !words.isName(name)) {
      throw error;
    } else if (catalog.schema().type(keyspace, words.name(name)).isEmpty()) {
      throw new SchemaMismatch(error.getMessage() + ", and its type is unknown");
    } else if (!new TypePlanner(catalog, keyspace).columnsThatUse(words.name(name)).isEmpty()) {
      throw error;
    }
  }

  /** Whether a word is a column of one of the tables, and stands where a column does. */
  private boolean isColumn(int position) {
    return columns.contains(words.name(position))
        && (words.is(position - 1, "select", "distinct", "json", "delete", ",", "(")
            || words.is(position - 1, "where", "and", "or", "set", "if", "by", "=", "+"));
  }

  private @Nullable CqlIdentifier qualifierOf(int position) {
    return words.is(position - 1, ".") && words.isName(position - 2)
        ? words.name(position - 2)
        : null;
  }

  /** Unknown syntax may take any word for a table. */
  private void requireHarmless(CqlIdentifier word, @Nullable CqlIdentifier qualifier) {
    if (isProtectedName(word)) {
      throw error;
    }
    for (CqlIdentifier keyspace : qualifier == null ? keyspaces : Set.of(qualifier)) {
      QualifiedName name = new QualifiedName(keyspace, word);
      if (!SystemKeyspaces.contains(keyspace)) {
        catalog.expected(name).ifPresent(table -> requirePlain(name, table));
      }
    }
  }

  /** Takes the words inside strings and comments for names too. */
  private void requireHarmlessHoweverQuoted() {
    Set<CqlIdentifier> all = new HashSet<>();
    WORD.matcher(text)
        .results()
        .forEach(
            word -> {
              all.add(CqlIdentifier.fromInternal(word.group()));
              all.add(CqlIdentifier.fromInternal(folded(word.group())));
            });
    all.stream().filter(catalog.schema().keyspaceNames()::contains).forEach(keyspaces::add);
    for (CqlIdentifier word : all) {
      // Such a word may be a value, so no refusal may name it.
      try {
        requireHarmless(word, null);
      } catch (Refusal namesTheWord) {
        throw error;
      }
    }
  }

  private boolean isProtectedName(CqlIdentifier name) {
    return protectedNames.contains(folded(name.asInternal()));
  }

  private static String folded(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
