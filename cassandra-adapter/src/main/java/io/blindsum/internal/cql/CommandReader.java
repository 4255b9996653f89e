package io.blindsum.internal.cql;

import static io.blindsum.internal.cql.TermReader.name;
import static io.blindsum.internal.cql.TermReader.names;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import io.blindsum.internal.cql.Command.Assignment;
import io.blindsum.internal.cql.Command.ColumnDeclaration;
import io.blindsum.internal.cql.Command.PrimaryKey;
import io.blindsum.internal.cql.grammar.CqlGrammar;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Turns a statement's parse tree into a {@link Command}. Not thread-safe. */
final class CommandReader {
  private final CqlTokens tokens;
  private final TermReader terms;
  private final RelationReader relations;

  CommandReader(CqlTokens tokens, TermReader terms) {
    this.tokens = tokens;
    this.terms = terms;
    this.relations = new RelationReader(tokens, terms);
  }

  Command read(CqlGrammar.StatementContext statement) {
    if (statement.select() != null) {
      return select(statement.select());
    } else if (statement.modification() != null) {
      return modification(statement.modification());
    } else if (statement.batch() != null) {
      List<CqlGrammar.BatchItemContext> items = statement.batch().batchItem();
      return new Command.Batch(
          items.stream().map(item -> modification(item.modification())).toList(),
          items.stream().map(tokens::span).toList());
    } else if (statement.createTable() != null) {
      return createTable(statement.createTable());
    } else if (statement.alterTable() != null) {
      return alterTable(statement.alterTable());
    } else if (statement.createIndex() != null) {
      CqlGrammar.CreateIndexContext index = statement.createIndex();
      return new Command.CreateIndex(
          table(index.qualifiedName()),
          index.indexTarget().stream().map(target -> name(target.column())).toList(),
          index.indexTarget().stream().anyMatch(target -> target.getChildCount() > 1),
          index.STRING() == null ? "" : index.STRING().getText(),
          index.properties() != null);
    } else if (statement.createView() != null) {
      CqlGrammar.CreateViewContext view = statement.createView();
      return new Command.CreateView(
          table(view.view),
          table(view.base),
          view.selectors().selector().stream().map(this::selector).toList(),
          relations.where(view.where()),
          primaryKey(view.primaryKey()));
    } else if (statement.tableStatement() != null) {
      return new Command.WholeTable(table(statement.tableStatement().qualifiedName()));
    } else if (statement.typeStatement() != null && statement.typeStatement().CREATE() == null) {
      return changeType(statement.typeStatement());
    }
    return new Command.Other();
  }

  private Command changeType(CqlGrammar.TypeStatementContext change) {
    Command.ChangeType.TypeChange kind = Command.ChangeType.TypeChange.RETYPE_FIELD;
    if (change.DROP() != null) {
      kind = Command.ChangeType.TypeChange.DROP;
    } else if (change.ADD() != null) {
      kind = Command.ChangeType.TypeChange.ADD_FIELD;
    } else if (change.renames() != null) {
      kind = Command.ChangeType.TypeChange.RENAME_FIELDS;
    }
    CqlGrammar.UserTypeContext type = change.userType();
    return new Command.ChangeType(
        new TableName(
            tokens.span(type),
            type.name() == null ? null : name(type.name()),
            CqlNames.parse(type.getStop().getText())),
        kind);
  }

  private Command select(CqlGrammar.SelectContext select) {
    return new Command.Select(
        table(select.qualifiedName()),
        select.JSON() == null
            ? null
            : tokens.span(select.JSON().getSymbol(), select.JSON().getSymbol()),
        select.DISTINCT() != null,
        select.selectors().selector().stream().map(this::selector).toList(),
        relations.where(select.where()),
        select.where() == null ? null : tokens.span(select.where()),
        select.groups.stream().map(terms::selector).toList(),
        select.GROUP() == null
            ? null
            : tokens.span(
                select.GROUP().getSymbol(), select.groups.get(select.groups.size() - 1).getStop()),
        select.ordering().stream().map(this::ordering).toList(),
        wholeNumber(select.perPartition),
        wholeNumber(select.limit),
        select.ALLOW() != null);
  }

  private Command.Ordering ordering(CqlGrammar.OrderingContext item) {
    return new Command.Ordering(name(item.column()), item.DESC() != null, item.ANN() != null);
  }

  private Command.Selector selector(CqlGrammar.SelectorContext item) {
    CqlIdentifier alias = item.name() == null ? null : name(item.name());
    return new Command.Selector(tokens.span(item), terms.selector(item.expression()), alias);
  }

  private @Nullable Term wholeNumber(CqlGrammar.@Nullable WholeNumberContext number) {
    if (number == null) {
      return null;
    }
    return number.marker() != null
        ? terms.marker(number.marker())
        : terms.constant(number.getStart());
  }

  private Command.Modification modification(CqlGrammar.ModificationContext write) {
    if (write.insert() != null) {
      CqlGrammar.InsertContext insert = write.insert();
      return new Command.Insert(
          table(insert.qualifiedName()),
          names(insert.column()),
          terms.values(insert.expressions()),
          insert.ifNotExists() != null);
    } else if (write.insertJson() != null) {
      CqlGrammar.InsertJsonContext insert = write.insertJson();
      return new Command.InsertJson(
          table(insert.qualifiedName()),
          insert.marker() != null
              ? terms.marker(insert.marker())
              : terms.constant(insert.STRING().getSymbol()),
          insert.ifNotExists() != null);
    } else if (write.update() != null) {
      CqlGrammar.UpdateContext update = write.update();
      return new Command.Update(
          table(update.qualifiedName()),
          update.assignment().stream().map(this::assignment).toList(),
          relations.where(update.where()),
          relations.conditions(update.conditions()),
          update.conditions() != null);
    }
    CqlGrammar.DeleteContext delete = write.delete();
    return new Command.Delete(
        table(delete.qualifiedName()),
        delete.target().stream().map(relations::target).toList(),
        relations.where(delete.where()),
        relations.conditions(delete.conditions()),
        delete.conditions() != null);
  }

  private Assignment assignment(CqlGrammar.AssignmentContext assignment) {
    Term target = relations.target(assignment.target());
    boolean shorthand = assignment.operator.getType() != CqlGrammar.EQUAL;
    CqlGrammar.ExpressionContext value = assignment.expression();
    if (target instanceof Term.Part && (shorthand || value == null)) {
      throw new CqlSyntaxException(assignment.operator, "a part of a column can only be replaced");
    } else if (value == null) {
      return new Assignment(target, terms.column(assignment.column()), true);
    } else if (shorthand || target instanceof Term.Part) {
      return new Assignment(target, terms.value(value), shorthand);
    }
    // In c = c + x and c = x + c, one operand at an end is a column and the others are values.
    List<CqlGrammar.ProductContext> operands = value.product();
    int last = operands.size() - 1;
    if (last > 0 && TermReader.isName(operands.get(0))) {
      return new Assignment(target, terms.valueAround(value, 0), true);
    } else if (last > 0
        && value.operators.get(last - 1).getType() == CqlGrammar.PLUS
        && TermReader.isName(operands.get(last))) {
      return new Assignment(target, terms.valueAround(value, last), true);
    }
    return new Assignment(target, terms.value(value), false);
  }

  private Command createTable(CqlGrammar.CreateTableContext create) {
    List<ColumnDeclaration> columns = new ArrayList<>();
    List<CqlIdentifier> partition = new ArrayList<>();
    List<CqlIdentifier> clustering = new ArrayList<>();
    for (CqlGrammar.TableItemContext item : create.tableItem()) {
      if (item.primaryKey() != null) {
        partition.addAll(names(item.primaryKey().partition));
        clustering.addAll(names(item.primaryKey().clustering));
      } else {
        columns.add(declaration(item.columnDefinition()));
        if (item.PRIMARY() != null) {
          partition.add(name(item.columnDefinition().name()));
        }
      }
    }
    return new Command.CreateTable(
        table(create.qualifiedName()),
        List.copyOf(columns),
        new PrimaryKey(List.copyOf(partition), List.copyOf(clustering)),
        commentOf(create));
  }

  private Command.Comment commentOf(CqlGrammar.CreateTableContext create) {
    int end = tokens.span(create).end();
    if (create.tableOptions() == null) {
      return new Command.Comment(new Span(end, end), " WITH comment = ", "");
    }
    return commentIn(
            create.tableOptions().tableOption().stream()
                .map(CqlGrammar.TableOptionContext::property)
                .filter(Objects::nonNull))
        .orElseGet(() -> new Command.Comment(new Span(end, end), " AND comment = ", ""));
  }

  /** Cassandra takes any constant, or a keyword, for the text that it is written with. */
  private Optional<Command.Comment> commentIn(Stream<CqlGrammar.PropertyContext> options) {
    return options
        .filter(option -> name(option.name()).asInternal().equals("comment"))
        .filter(option -> option.optionMap() == null)
        .findFirst()
        .map(
            option -> {
              Token value = option.getStop();
              String text =
                  option.constant() != null ? terms.constant(value).text() : value.getText();
              return new Command.Comment(tokens.span(value, value), "", text);
            });
  }

  private Command alterTable(CqlGrammar.AlterTableContext alter) {
    List<CqlIdentifier> changed = List.of();
    if (alter.renames() != null) {
      changed = names(alter.renames().name());
    } else if (alter.type() != null || alter.mask() != null) {
      changed = List.of(name(alter.column()));
    }
    return new Command.AlterTable(
        table(alter.qualifiedName()),
        alter.columnDefinition().stream().map(this::declaration).toList(),
        changed,
        alter.mask() == null ? null : name(alter.column()),
        alter.properties() == null
            ? null
            : commentIn(alter.properties().property().stream()).orElse(null));
  }

  private ColumnDeclaration declaration(CqlGrammar.ColumnDefinitionContext column) {
    return new ColumnDeclaration(
        name(column.name()), tokens.span(column.type()), column.mask() != null);
  }

  private static PrimaryKey primaryKey(CqlGrammar.PrimaryKeyContext key) {
    return new PrimaryKey(names(key.partition), names(key.clustering));
  }

  private TableName table(CqlGrammar.QualifiedNameContext table) {
    return new TableName(
        tokens.span(table), table.space == null ? null : name(table.space), name(table.local));
  }
}
