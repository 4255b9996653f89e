package io.blindsum.internal.driver;

import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import io.blindsum.internal.backend.LastValue;
import io.blindsum.internal.backend.PreparedQuery;
import io.blindsum.internal.cql.ResultColumn;
import java.util.List;
import java.util.stream.StreamSupport;

/** A statement that the driver has prepared. Thread-safe. */
public final class DriverPrepared implements PreparedQuery {
  private final PreparedStatement statement;

  /** The driver gives each result of a prepared statement the same definitions. */
  final LastValue<ColumnDefinitions, List<ResultColumn>> columns =
      new LastValue<>(DriverPrepared::columnsOf);

  public DriverPrepared(PreparedStatement statement) {
    this.statement = statement;
  }

  static List<ResultColumn> columnsOf(ColumnDefinitions definitions) {
    return StreamSupport.stream(definitions.spliterator(), false)
        .map(
            each ->
                new ResultColumn(
                    each.getKeyspace(), each.getTable(), each.getName(), each.getType()))
        .toList();
  }

  public PreparedStatement statement() {
    return statement;
  }

  @Override
  public String text() {
    return statement.getQuery();
  }

  @Override
  public List<ResultColumn> variables() {
    return columnsOf(statement.getVariableDefinitions());
  }

  @Override
  public List<Integer> partitionKeyIndices() {
    return statement.getPartitionKeyIndices();
  }

  @Override
  public List<ResultColumn> resultColumns() {
    return columns.get(statement.getResultSetDefinitions());
  }
}
