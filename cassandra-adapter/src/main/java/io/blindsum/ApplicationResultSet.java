package io.blindsum;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.ExecutionInfo;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.type.DataTypes;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** One page of decrypted rows. Like the driver's, it can be read once and is not thread-safe. */
final class ApplicationResultSet implements AsyncResultSet {
  private static final String APPLIED = "[applied]";

  private final ColumnDefinitions columns;
  private final List<Row> rows;
  private final ListIterator<Row> unread;
  private final ExecutionInfo info;
  private final Function<Statement<?>, CompletionStage<AsyncResultSet>> session;

  /** The next page is what {@code session} gives for the request and paging state in the info. */
  ApplicationResultSet(
      ColumnDefinitions columns,
      List<Row> rows,
      ExecutionInfo info,
      Function<Statement<?>, CompletionStage<AsyncResultSet>> session) {
    this.columns = columns;
    this.rows = rows;
    this.unread = rows.listIterator();
    this.info = info;
    this.session = session;
  }

  @Override
  public ColumnDefinitions getColumnDefinitions() {
    return columns;
  }

  @Override
  public ExecutionInfo getExecutionInfo() {
    return info;
  }

  @Override
  public int remaining() {
    return rows.size() - unread.nextIndex();
  }

  @Override
  public Iterable<Row> currentPage() {
    Iterator<Row> once = unread;
    return () -> once;
  }

  @Override
  public boolean hasMorePages() {
    return info.getPagingState() != null;
  }

  @Override
  public CompletionStage<AsyncResultSet> fetchNextPage() {
    ByteBuffer state = info.getPagingState();
    if (state == null) {
      throw new IllegalStateException("No next page. Call hasMorePages first");
    }
    return session.apply(((Statement<?>) info.getRequest()).copy(state));
  }

  @Override
  public boolean wasApplied() {
    if (!columns.contains(APPLIED) || !columns.get(APPLIED).getType().equals(DataTypes.BOOLEAN)) {
      return true;
    } else if (!unread.hasNext()) {
      throw new IllegalStateException("Call wasApplied before reading all the rows");
    }
    return rows.get(unread.nextIndex()).getBoolean(APPLIED);
  }
}
