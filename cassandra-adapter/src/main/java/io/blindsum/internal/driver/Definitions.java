package io.blindsum.internal.driver;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.ColumnDefinition;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.detach.AttachmentPoint;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.internal.core.cql.DefaultColumnDefinitions;
import com.datastax.oss.driver.internal.core.cql.DefaultRow;
import io.blindsum.internal.plan.Plan;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes column definitions and rows that behave as the driver's own. */
public final class Definitions {
  private Definitions() {}

  public static ColumnDefinition column(
      CqlIdentifier keyspace, CqlIdentifier table, CqlIdentifier name, DataType type) {
    return new Column(keyspace, table, name, type);
  }

  /** A column that the server described, under the application's name for its table. */
  public static ColumnDefinition shown(
      ColumnDefinition stored, DataType type, Plan.Rewritten plan) {
    CqlIdentifier table = plan.applicationName(stored.getKeyspace(), stored.getTable());
    return column(stored.getKeyspace(), table, stored.getName(), type);
  }

  public static ColumnDefinitions of(List<ColumnDefinition> columns) {
    return DefaultColumnDefinitions.valueOf(List.copyOf(columns));
  }

  public static Row row(
      ColumnDefinitions columns, @Nullable ByteBuffer[] values, AttachmentPoint session) {
    return new DefaultRow(columns, Arrays.asList(values), session);
  }

  private record Column(
      CqlIdentifier getKeyspace, CqlIdentifier getTable, CqlIdentifier getName, DataType getType)
      implements ColumnDefinition, Serializable {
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
}
