package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.CqlParser;
import io.blindsum.internal.cql.CqlSyntaxException;
import io.blindsum.internal.cql.ParsedCql;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.cql.Span;
import io.blindsum.internal.cql.TableName;
import io.blindsum.policy.TablePolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides what to send for a statement. It fails closed: a statement passes unchanged only if every
 * table that it names is plain by the policy and by the table's own account.
 */
public final class Planner {
  private final Catalog catalog;
  private final @Nullable CqlIdentifier defaultKeyspace;
  private final SessionState session;
  private final Rewriter rewriter;
  private final AgreementPlanner agreement;

  private Planner(
      Catalog catalog,
      SessionState session,
      @Nullable CqlIdentifier defaultKeyspace,
      ParsedCql cql) {
    this.catalog = catalog;
    this.defaultKeyspace = defaultKeyspace;
    this.session = session;
    this.rewriter = new Rewriter(cql);
    this.agreement = new AgreementPlanner(catalog, session, rewriter);
  }

  /**
   * Plans a statement. A pure function.
   *
   * @param keyspace the keyspace of tables that the text does not qualify
   * @throws CqlSyntaxException if the text does not parse, and might involve a protected table
   * @throws Refusal if the statement cannot be made right
   */
  public static Plan plan(
      String text, @Nullable CqlIdentifier keyspace, Catalog catalog, SessionState session) {
    ParsedCql cql;
    try {
      cql = CqlParser.parse(text);
    } catch (CqlSyntaxException e) {
      return new UnparsedPlanner(text, keyspace, catalog, session, e).plan();
    }
    Planner planner = new Planner(catalog, session, keyspace, cql);
    Plan plan = planner.plan(cql.command());
    planner.agreement.requireSamples(
        plan instanceof Plan.Aggregate
            || (plan instanceof Plan.ClientRead read && !read.select().position().isEmpty()));
    return plan;
  }

  private Plan plan(Command command) {
    if (command instanceof Command.Select select) {
      return planSelect(select);
    } else if (command instanceof Command.Batch batch) {
      return planWrites(batch.statements(), batch.spans());
    } else if (command instanceof Command.Modification write) {
      return planWrites(List.of(write), List.of(rewriter.source().span()));
    } else if (command instanceof Command.OnTable definition) {
      planDefinition(definition);
    } else if (command instanceof Command.ChangeType change) {
      CqlIdentifier keyspace = keyspaceOf(change.type());
      rewriter.replace(change.type().span(), CqlNames.cql(keyspace, change.type().name()));
      rewriter.changeSchema(new TypePlanner(catalog, keyspace).plan(change));
    }
    return rewriter.planWrite(ResultCells.CLEAR, Optional.empty());
  }

  private Plan planSelect(Command.Select select) {
    CqlIdentifier keyspace = keyspaceOf(select.table());
    Optional<ProtectedTable> table =
        rowsOf(select.table(), catalog.tableToRead(keyspace, select.table().name()));
    if (table.isEmpty() && catalog.mightBeProtectedView(keyspace, select.table().name())) {
      throw Catalog.missing(keyspace, select.table().name());
    }
    requireAgreement(select, table);
    return table.isPresent()
        ? new SelectPlanner(rewriter, table.get(), catalog.schema(), select).plan()
        : rewriter.planRead(ResultCells.CLEAR);
  }

  private void requireAgreement(Command.OnTable statement, Optional<ProtectedTable> table) {
    TableName name = statement.table();
    agreement.require(
        statement,
        new QualifiedName(keyspaceOf(name), table.map(ProtectedTable::name).orElse(name.name())),
        UsedColumns.writtenBy(statement));
  }

  private Plan planWrites(List<Command.Modification> writes, List<Span> spans) {
    MirrorPlanner mirror = new MirrorPlanner(rewriter, catalog.schema());
    ResultCells ifConditional = ResultCells.CLEAR;
    List<TableName> plainTables = new ArrayList<>();
    for (int i = 0; i < writes.size(); i++) {
      Command.Modification write = writes.get(i);
      TableName name = write.table();
      CqlIdentifier keyspace = keyspaceOf(name);
      Optional<ProtectedTable> table = rowsOf(name, catalog.table(keyspace, name.name()));
      requireAgreement(write, table);
      // The mirror comes first, so that the old table's cells replace the markers that it adds.
      Optional<DualWrite> both = catalog.dualWrite(keyspace, name.name());
      if (both.isPresent()) {
        rewriter.replace(name.span(), both.get().source().cql());
        QualifiedName target = new QualifiedName(keyspace, both.get().target().name());
        // After a conditional write, whole rows are copied.
        agreement.require(write, target, column -> true);
        mirror.add(write, both.get());
      } else {
        mirror.skip(spans.get(i));
      }
      if (table.isPresent()) {
        new WritePlanner(rewriter, table.get(), catalog.schema()).plan(write);
        ifConditional = ResultCells.wholeRows(table.get());
      } else {
        plainTables.add(name);
      }
    }
    if (writes.size() > 1 && rewriter.hasChanges()) {
      // Its text may be prepared or sent after a USE, and must mean the same tables then.
      for (TableName name : plainTables) {
        rewriter.replace(name.span(), CqlNames.cql(keyspaceOf(name), name.name()));
      }
    }
    return rewriter.planWrite(ifConditional, mirror.plan());
  }

  private void planDefinition(Command.OnTable definition) {
    TableName name = definition.table();
    CqlIdentifier keyspace =
        definition instanceof Command.CreateView view && name.keyspace() == null
            ? keyspaceOf(view.view())
            : keyspaceOf(name);
    Optional<TablePolicy> rules = catalog.policyOf(keyspace, name.name());
    if (rules.filter(TablePolicy::isDualWrite).isPresent()
        && (definition instanceof Command.AlterTable || definition instanceof Command.WholeTable)) {
      throw new Refusal(
          CqlNames.cql(keyspace, name.name())
              + " is being migrated. Alter, truncate or drop both of its tables with a plain session");
    }
    Optional<TablePolicy> encrypting = rules.filter(entry -> !entry.columns().isEmpty());
    CqlIdentifier stored =
        encrypting
            .filter(entry -> entry.table().equals(name.name()))
            .flatMap(TablePolicy::storedAs)
            .orElse(name.name());
    if (encrypting.isPresent() || definition instanceof Command.AlterTable) {
      rewriter.replace(name.span(), CqlNames.cql(keyspace, stored));
    } else {
      pinKeyspace(name, keyspace);
    }
    requireListed(definition, new QualifiedName(keyspace, name.name()));
    QualifiedName onServer = new QualifiedName(keyspace, stored);
    RecordPlanner record = new RecordPlanner(rewriter, catalog, session.keyring(), onServer);
    if (encrypting.isPresent()) {
      SchemaPlanner columns = new SchemaPlanner(rewriter, catalog, keyspace, encrypting.get());
      columns.plan(definition);
      if (definition instanceof Command.CreateTable create) {
        record.planCreate(create, columns.encrypted(declaredBy(create)));
      }
    }
    if (definition instanceof Command.AlterTable alter) {
      record.planAlter(alter);
    } else if (definition instanceof Command.CreateView) {
      catalog
          .expected(onServer)
          .ifPresent(base -> new BlobPlanner(rewriter, base).plan(definition));
    }
  }

  /** Refuses a new column that a table's {@code plain-columns} would make useless. */
  private void requireListed(Command.OnTable definition, QualifiedName table) {
    Optional<TablePolicy> rules = catalog.policy().table(table.keyspace(), table.table());
    Optional<Set<CqlIdentifier>> plain =
        catalog.policy().plainColumns(table.keyspace(), table.table());
    for (CqlIdentifier column :
        plain.isPresent() ? declaredBy(definition) : List.<CqlIdentifier>of()) {
      if (!plain.get().contains(column)
          && rules.filter(entry -> entry.columns().containsKey(column)).isEmpty()) {
        throw new Refusal(ColumnListCheck.unlisted(table + "." + CqlNames.cql(column), column));
      }
    }
  }

  private static List<CqlIdentifier> declaredBy(Command.OnTable definition) {
    List<Command.ColumnDeclaration> columns = List.of();
    if (definition instanceof Command.CreateTable create) {
      columns = create.columns();
    } else if (definition instanceof Command.AlterTable alter) {
      columns = alter.added();
    }
    return columns.stream().map(Command.ColumnDeclaration::name).toList();
  }

  /** Points a name at its table, which is present if its rows have cells. */
  private Optional<ProtectedTable> rowsOf(TableName name, Optional<ProtectedTable> table) {
    if (table.isPresent()) {
      rewriter.touch(table.get());
      rewriter.replace(name.span(), table.get().cql());
    } else {
      pinKeyspace(name, keyspaceOf(name));
    }
    return table;
  }

  /**
   * Spells out the keyspace of a plain table that shares its name with a protected one, so that a
   * concurrent USE cannot point the statement at that one.
   */
  private void pinKeyspace(TableName name, CqlIdentifier keyspace) {
    if (name.keyspace() == null && catalog.protectsSomewhere(name.name())) {
      rewriter.replace(name.span(), CqlNames.cql(keyspace, name.name()));
    }
  }

  private CqlIdentifier keyspaceOf(TableName name) {
    CqlIdentifier keyspace = name.keyspace() != null ? name.keyspace() : defaultKeyspace;
    if (keyspace == null) {
      throw new Refusal(
          "No keyspace has been specified for "
              + CqlNames.cql(name.name())
              + ". USE a keyspace, or write it before the name");
    }
    return keyspace;
  }
}
