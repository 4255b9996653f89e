package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.CqlParser;
import io.blindsum.internal.cql.Names;
import io.blindsum.internal.cql.ParsedCql;
import io.blindsum.internal.cql.Span;
import io.blindsum.internal.cql.TableName;
import io.blindsum.policy.TablePolicy;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides what to send for a statement. It fails closed: a statement passes unchanged only if it
 * parses and every table that it names is plain.
 */
public final class Planner {
  private final Catalog catalog;
  private final @Nullable CqlIdentifier defaultKeyspace;
  private final Rewriter rewriter;

  private Planner(Catalog catalog, @Nullable CqlIdentifier defaultKeyspace, ParsedCql cql) {
    this.catalog = catalog;
    this.defaultKeyspace = defaultKeyspace;
    this.rewriter = new Rewriter(cql);
  }

  /**
   * Plans a statement. A pure function.
   *
   * @param keyspace the keyspace of tables that the text does not qualify
   * @throws io.blindsum.internal.cql.CqlSyntaxException if the text is not CQL
   * @throws Refusal if the statement cannot be made right
   */
  public static Plan plan(String text, @Nullable CqlIdentifier keyspace, Catalog catalog) {
    ParsedCql cql = CqlParser.parse(text);
    return new Planner(catalog, keyspace, cql).plan(cql.command());
  }

  private Plan plan(Command command) {
    if (command instanceof Command.Select select) {
      return planSelect(select);
    } else if (command instanceof Command.Batch batch) {
      return planWrites(batch.statements(), batch.spans());
    } else if (command instanceof Command.Write write) {
      return planWrites(List.of(write), List.of(rewriter.source().span()));
    } else if (command instanceof Command.OnTable definition) {
      planDefinition(definition);
    }
    return rewriter.plan(Output.CLEAR);
  }

  private Plan planSelect(Command.Select select) {
    CqlIdentifier keyspace = keyspaceOf(select.table());
    Optional<ProtectedTable> table = rowsOf(select.table());
    if (table.isPresent()) {
      return new SelectPlanner(rewriter, table.get(), catalog.schema()).plan(select);
    } else if (catalog.mightBeProtectedView(keyspace, select.table().name())) {
      throw Catalog.missing(keyspace, select.table().name());
    }
    return rewriter.plan(Output.CLEAR);
  }

  private Plan planWrites(List<Command.Write> writes, List<Span> spans) {
    MirrorPlanner mirror = new MirrorPlanner(rewriter);
    Output ifConditional = Output.CLEAR;
    for (int i = 0; i < writes.size(); i++) {
      Command.Write write = writes.get(i);
      TableName name = write.table();
      CqlIdentifier keyspace = keyspaceOf(name);
      Optional<ProtectedTable> table = rowsOf(name);
      if (table.isPresent()) {
        new WritePlanner(rewriter, table.get()).plan(write);
        ifConditional = Output.ofCondition(table.get());
      }
      if (catalog.isDualWritten(keyspace, name.name())) {
        rewriter.replace(name.span(), Names.cql(keyspace, name.name()));
        mirror.add(write, catalog.table(keyspace, name.name()).orElseThrow());
      } else {
        mirror.skip(spans.get(i));
      }
    }
    return rewriter.plan(ifConditional, mirror.plan());
  }

  private void planDefinition(Command.OnTable definition) {
    TableName name = definition.table();
    CqlIdentifier keyspace =
        definition instanceof Command.CreateView view && name.keyspace() == null
            ? keyspaceOf(view.view())
            : keyspaceOf(name);
    Optional<TablePolicy> rules = catalog.policyOf(keyspace, name.name());
    if (rules.isEmpty() || rules.get().isDualWrite()) {
      if (rules.isPresent()
          && (definition instanceof Command.AlterTable
              || definition instanceof Command.WholeTable)) {
        throw new Refusal(
            Names.cql(keyspace, name.name())
                + " is being migrated. Alter, truncate or drop both of its tables with a plain session");
      }
      pinKeyspace(name, keyspace);
      return;
    }
    boolean isTable = rules.get().table().equals(name.name());
    CqlIdentifier stored = isTable ? rules.get().storedAs().orElse(name.name()) : name.name();
    rewriter.replace(name.span(), Names.cql(keyspace, stored));
    new SchemaPlanner(rewriter, catalog, keyspace, rules.get()).plan(definition);
  }

  /** The table if its rows have cells, which the old table of a migration's rows do not. */
  private Optional<ProtectedTable> rowsOf(TableName name) {
    CqlIdentifier keyspace = keyspaceOf(name);
    Optional<ProtectedTable> table =
        catalog.isDualWritten(keyspace, name.name())
            ? Optional.empty()
            : catalog.table(keyspace, name.name());
    if (table.isPresent()) {
      rewriter.touch(table.get());
      rewriter.replace(name.span(), table.get().cql());
    } else {
      pinKeyspace(name, keyspace);
    }
    return table;
  }

  /**
   * Spells out the keyspace of a plain table that shares its name with a protected one, so that a
   * concurrent USE cannot point the statement at that one.
   */
  private void pinKeyspace(TableName name, CqlIdentifier keyspace) {
    if (name.keyspace() == null && catalog.protectsSomewhere(name.name())) {
      rewriter.replace(name.span(), Names.cql(keyspace, name.name()));
    }
  }

  private CqlIdentifier keyspaceOf(TableName name) {
    CqlIdentifier keyspace = name.keyspace() != null ? name.keyspace() : defaultKeyspace;
    if (keyspace == null) {
      throw new Refusal(
          "No keyspace has been specified for the table "
              + Names.cql(name.name())
              + ". USE a keyspace, or write keyspace.table");
    }
    return keyspace;
  }
}
