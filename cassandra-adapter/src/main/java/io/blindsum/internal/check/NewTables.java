package io.blindsum.internal.check;

import io.blindsum.core.BlindsumException;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.backend.Retries;
import io.blindsum.internal.backend.TablePropertiesException;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.CqlParser;
import io.blindsum.internal.cql.ParsedCql;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.plan.TableComment;
import io.blindsum.internal.plan.TableRecord;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Creates tables that have their record from the start. */
public final class NewTables {
  private NewTables() {}

  /**
   * Runs CREATE TABLE, with this record in place of any that it has, and waits for the table.
   *
   * @param notes is told if a guardrail leaves the table without its record
   * @return false if a guardrail had the server ignore a property
   * @throws TablePropertiesException if a guardrail refuses the statement
   */
  public static boolean create(
      Backend backend,
      QualifiedName name,
      String cql,
      @Nullable TableRecord record,
      Consumer<String> notes) {
    boolean complete = true;
    try {
      backend.alterSchema(record == null ? cql : withRecord(cql, record));
    } catch (TablePropertiesException e) {
      if (!e.wereIgnored()) {
        throw e;
      }
      complete = false;
      if (e.concernsRecord()) {
        notes.accept(RecordWriter.notWritten(name, e));
      }
    }
    // The driver reads the schema from one node, which may learn of a table after the others.
    if (backend.schema().table(name.keyspace(), name.table()).isEmpty()
        && !Retries.awaitSchema(
            () -> backend.refreshSchema().table(name.keyspace(), name.table()).isPresent())) {
      throw new BlindsumException(
          "Created table %s, but the driver does not see it after %d s. Check that the driver's refreshed-keyspaces covers it, and run the command again"
              .formatted(name, Retries.SCHEMA_PATIENCE.toSeconds()));
    }
    return complete;
  }

  private static String withRecord(String cql, TableRecord record) {
    ParsedCql parsed = CqlParser.parse(cql);
    Command.Comment option = ((Command.CreateTable) parsed.command()).comment();
    return parsed.text().substring(0, option.span().start())
        + option.replacement(TableComment.of(option.text()).withRecord(record).toString())
        + parsed.text().substring(option.span().end());
  }
}
