package io.blindsum;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.ColumnDefinition;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.detach.AttachmentPoint;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.internal.core.cql.DefaultColumnDefinitions;
import io.blindsum.internal.cql.ResultColumn;
import java.io.Serializable;
import java.util.List;

/** A column or a variable with the application's type, which behaves as the driver's own do. */
record ApplicationColumn(
    CqlIdentifier getKeyspace, CqlIdentifier getTable, CqlIdentifier getName, DataType getType)
    implements ColumnDefinition, Serializable {
  static ColumnDefinitions definitionsOf(List<ResultColumn> columns) {
    return DefaultColumnDefinitions.valueOf(
        columns.stream()
            .<ColumnDefinition>map(
                each ->
                    new ApplicationColumn(each.keyspace(), each.table(), each.name(), each.type()))
            .toList());
  }

  @Override
  public boolean isDetached() {
    return getType.isDetached();
  }

  @Override
  public void attach(AttachmentPoint attachmentPoint) {
    getType.attach(attachmentPoint);
  }

  @Override
  public String toString() {
    return String.join(".", getKeyspace.asCql(true), getTable.asCql(true), getName.asCql(true))
        + " "
        + getType;
  }
}
