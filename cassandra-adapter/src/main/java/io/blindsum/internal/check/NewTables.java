package io.blindsum.internal.check;

import io.blindsum.core.BlindsumException;
import io.blindsum.internal.backend.Backend;
import io.blindsum.internal.backend.Retries;
import io.blindsum.internal.cql.Command;
import io.blindsum.internal.cql.CqlParser;
import io.blindsum.internal.cql.ParsedCql;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.plan.TableComment;
import io.blindsum.internal.plan.TableRecord;
import org.jspecify.annotations.Nullable;

/** Creates tables that have their record from the start. */
public final class NewTables {
  private NewTables() {}

  /** Runs CREATE TABLE, with this record in place of any that it has, and waits for the table. */
  public static void create(
      Backend backend, QualifiedName name, String cql, @Nullable TableRecord record) {
    backend.alterSchema(record == null ? cql : withRecord(cql, record));
    // The driver reads the schema from one node, which may learn of a table after the others.
    if (backend.schema().table(name.keyspace(), name.table()).isEmpty()
        && !Retries.awaitSchema(
            () -> backend.refreshSchema().table(name.keyspace(), name.table()).isPresent())) {
      throw new BlindsumException(
          "Created table %s, but the driver does not see it after %d s. Check that the driver's refreshed-keyspaces covers it, and run the command again"
              .formatted(name, Retries.SCHEMA_PATIENCE.toSeconds()));
    }
  }

  private static String withRecord(String cql, TableRecord record) {
    ParsedCql parsed = CqlParser.parse(cql);
    Command.Comment option = ((Command.CreateTable) parsed.command()).comment();
    return parsed.text().substring(0, option.span().start())
        + option.replacement(TableComment.of(option.text()).withRecord(record).toString())
        + parsed.text().substring(option.span().end());
  }
}
