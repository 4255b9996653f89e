package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.Command.ColumnDeclaration;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.Relation;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.policy.ColumnPolicy;
import io.blindsum.policy.TablePolicy;
import java.util.List;
import java.util.Optional;

/**
 * Plans statements that define a protected table. They are checked against the policy alone, so
 * that they can mend a table whose schema does not fit it, and so that old scripts can build a
 * table step by step.
 */
record SchemaPlanner(
    Rewriter rewriter, Catalog catalog, CqlIdentifier keyspace, TablePolicy rules) {
  static final String BOUND =
      "and its cells are bound to its name and type, so it cannot be renamed, retyped or masked."
          + " Add a new column and copy the values";

  void plan(Command.OnTable command) {
    if (command instanceof Command.CreateTable create) {
      create.columns().forEach(this::declare);
      checkKey(create.key());
      for (ColumnDeclaration column : create.columns()) {
        if (column.masked()
            && (create.key().partition().contains(column.name())
                || create.key().clustering().contains(column.name()))) {
          refuseMaskOnKey(column.name());
        }
      }
    } else if (command instanceof Command.AlterTable alter) {
      alter.added().forEach(this::declare);
      for (ProtectedColumn column : encrypted(alter.changed())) {
        throw new Refusal(column, BOUND);
      }
      CqlIdentifier masked = alter.masked();
      if (masked != null && storedTable().primaryKey().contains(masked)) {
        refuseMaskOnKey(masked);
      }
    } else if (command instanceof Command.CreateIndex index) {
      for (ProtectedColumn column : encrypted(index.columns())) {
        if (!column.policy().equality()) {
          throw new Refusal(
              column,
              "and equal values have different cells, so the server cannot index it. Query it with ALLOW FILTERING"
                  + FilterPlanner.equalityAdvice(column));
        }
        IndexKinds.requireUsable(index, column);
      }
    } else if (command instanceof Command.CreateView view) {
      view.where().forEach(this::checkViewFilter);
      view.selectors().forEach(this::checkViewSelector);
      checkKey(view.key());
    }
  }

  /** Stores an encrypted column as a blob. A declaration may say so itself, as DESCRIBE does. */
  private void declare(ColumnDeclaration declaration) {
    for (ProtectedColumn column : encrypted(List.of(declaration.name()))) {
      DataType declared = CqlTypes.parse(rewriter.source().textOf(declaration.type()));
      String expected = CqlTypes.canonicalName(column.policy().dataType());
      if (!declared.equals(DataTypes.BLOB) && !CqlTypes.canonicalName(declared).equals(expected)) {
        throw new Refusal(
            column,
            "with the type %s in the policy, but the statement declares %s. Make the two agree"
                .formatted(column.policy().type(), CqlTypes.canonicalName(declared)));
      } else if (declaration.masked()) {
        throw new Refusal(column, "and a mask would make its cells unreadable. Drop the mask");
      }
      rewriter.replace(declaration.type(), "blob");
    }
  }

  private void checkKey(Command.PrimaryKey key) {
    for (List<CqlIdentifier> part : List.of(key.partition(), key.clustering())) {
      encrypted(part)
          .forEach(column -> Catalog.checkKey(column, key.partition(), key.clustering()));
    }
  }

  private void checkViewFilter(Relation relation) {
    if (relation.operator() == Relation.Operator.IS_NOT) {
      return;
    }
    List<Term.Column> columns = relation.left().find(Term.Column.class);
    if (columns.isEmpty() || columns.stream().anyMatch(one -> !isPlainColumn(one.name()))) {
      throw new Refusal(
          "A view of %s can test an encrypted column only with IS NOT NULL, since the server keeps the view's text"
              .formatted(CqlNames.cql(keyspace, rules.table())));
    }
  }

  /** A value for a misspelt column may be meant for an encrypted one. */
  private boolean isPlainColumn(CqlIdentifier name) {
    Schema.Table base = storedTable();
    if (!base.columns().containsKey(name)) {
      throw ProtectedTable.undefined(name, CqlNames.cql(keyspace, base.base()));
    }
    return !rules.columns().containsKey(name);
  }

  private Schema.Table storedTable() {
    CqlIdentifier stored = rules.storedName();
    return catalog
        .schema()
        .table(keyspace, stored)
        .orElseThrow(() -> Catalog.missing(keyspace, stored));
  }

  private void refuseMaskOnKey(CqlIdentifier column) {
    if (!rules.columns().values().stream().allMatch(ColumnPolicy::equality)) {
      throw new Refusal(MismatchAdvice.maskedKey(CqlNames.cql(keyspace, rules.table()), column));
    }
  }

  private void checkViewSelector(Command.Selector selector) {
    if (!(selector.term() instanceof Term.Column) || selector.alias() != null) {
      throw new Refusal("A view can only select columns, under their own names");
    }
  }

  List<ProtectedColumn> encrypted(List<CqlIdentifier> names) {
    return names.stream().flatMap(name -> column(name).stream()).toList();
  }

  private Optional<ProtectedColumn> column(CqlIdentifier name) {
    return rules.columns().containsKey(name)
        ? Optional.of(catalog.column(keyspace, rules, name))
        : Optional.empty();
  }
}
