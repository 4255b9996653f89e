package io.blindsum.privatequery;

import com.datastax.oss.driver.api.core.CqlSession;
import io.blindsum.privatequery.internal.table.CassandraReader;
import io.blindsum.privatequery.internal.table.ColumnKind;
import io.blindsum.privatequery.internal.table.TableBuilder;
import io.blindsum.privatequery.internal.table.TableData;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A snapshot of a table in memory, at eight bytes a value, for a {@link Provider}. Immutable. */
public final class PublicTable {
  private final TableData data;

  private PublicTable(TableData data) {
    this.data = data;
  }

  /**
   * Reads every row of a plain Cassandra table. Columns of other types than integers, decimal,
   * date, text, ascii and boolean are left out, and so are numbers that need more than 64 bits.
   *
   * @param name the keyspace and the table, as in CQL
   */
  public static PublicTable read(CqlSession session, String name) {
    return new PublicTable(CassandraReader.read(session, name));
  }

  /** Starts a table from another source. Unquoted names in SQL match lower-case ones here. */
  public static Builder builder(String name) {
    return new Builder(name);
  }

  public String name() {
    return data.info().name();
  }

  public int rows() {
    return data.info().rows();
  }

  /** For each column that is left out, the reason. */
  public Map<String, String> omittedColumns() {
    return data.info().omitted();
  }

  TableData data() {
    return data;
  }

  /** Takes the columns and then the rows. Not thread-safe. */
  public static final class Builder {
    private final TableBuilder table;

    private Builder(String name) {
      table = new TableBuilder(name);
    }

    /** Adds a column of Java's integer types, {@code BigInteger} or {@code BigDecimal}. */
    public Builder addNumberColumn(String name) {
      return addColumn(name, ColumnKind.NUMBER);
    }

    /** Adds a column of {@code LocalDate}. */
    public Builder addDateColumn(String name) {
      return addColumn(name, ColumnKind.DATE);
    }

    /** Adds a column of {@code String}. */
    public Builder addTextColumn(String name) {
      return addColumn(name, ColumnKind.TEXT);
    }

    /** Adds one value, or null, for each column. */
    public Builder addRow(@Nullable Object... values) {
      table.addRow(values);
      return this;
    }

    public PublicTable build() {
      return new PublicTable(table.build());
    }

    private Builder addColumn(String name, ColumnKind kind) {
      table.addColumn(name, kind);
      return this;
    }
  }
}
