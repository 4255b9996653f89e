package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.CqlParser;
import io.blindsum.internal.cql.Names;
import io.blindsum.internal.cql.ParsedCql;
import io.blindsum.internal.cql.TableName;
import io.blindsum.policy.TablePolicy;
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
    Output output = Output.CLEAR;
    if (command instanceof Command.Select select) {
      CqlIdentifier keyspace = keyspaceOf(select.table());
      Optional<ProtectedTable> table = rowsOf(select.table());
      if (table.isPresent()) {
        return new SelectPlanner(rewriter, table.get()).plan(select);
      } else if (catalog.mightBeProtectedView(keyspace, select.table().name())) {
        throw Catalog.missing(keyspace, select.table().name());
      }
    } else if (command instanceof Command.Batch batch) {
      for (Command.Write write : batch.statements()) {
        output = planWrite(write).orElse(output);
      }
    } else if (command instanceof Command.Write write) {
      output = planWrite(write).orElse(output);
    } else if (command instanceof Command.OnTable definition) {
      planDefinition(definition);
    }
    return rewriter.plan(output);
  }

  /** Returns what a conditional write answers with, if its table is protected. */
  private Optional<Output> planWrite(Command.Write write) {
    Optional<ProtectedTable> table = rowsOf(write.table());
    table.ifPresent(found -> new WritePlanner(rewriter, found).plan(write));
    return table.map(found -> Output.wholeRows(found, false));
  }

  private void planDefinition(Command.OnTable definition) {
    CqlIdentifier keyspace = keyspaceOf(definition.table());
    if (definition instanceof Command.CreateView view && view.table().keyspace() == null) {
      keyspace = keyspaceOf(view.view());
    }
    Optional<TablePolicy> rules = catalog.policyOf(keyspace, definition.table().name());
    qualify(definition.table(), keyspace, rules.isPresent());
    if (rules.isPresent()) {
      new SchemaPlanner(rewriter, catalog, keyspace, rules.get()).plan(definition);
    }
  }

  private Optional<ProtectedTable> rowsOf(TableName name) {
    CqlIdentifier keyspace = keyspaceOf(name);
    Optional<ProtectedTable> table = catalog.table(keyspace, name.name());
    table.ifPresent(rewriter::touch);
    qualify(name, keyspace, table.isPresent());
    return table;
  }

  /**
   * Spells out the keyspace that the plan assumes, so that a concurrent USE cannot point the
   * statement at another table. A plain table needs that only if a protected one shares its name.
   */
  private void qualify(TableName name, CqlIdentifier keyspace, boolean isProtected) {
    if (isProtected || (name.keyspace() == null && catalog.protectsSomewhere(name.name()))) {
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
