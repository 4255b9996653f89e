package io.blindsum.internal.driver;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.ColumnDefinitions;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import io.blindsum.internal.backend.PageSizer;
import io.blindsum.internal.backend.StepFuture;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a statement on any session, read in pages that are limited by bytes. Commands use it
 * because a session forwards a read of a plain table as it is. It blocks. Not thread-safe.
 */
public final class SizedRows implements Iterable<Row> {
  private final CqlSession session;
  private final SimpleStatement statement;
  private final int wanted;
  private final @Nullable PageSizer sizer;
  private final Queue<Row> rows = new ArrayDeque<>();
  private AsyncResultSet page;

  private SizedRows(CqlSession session, SimpleStatement statement, @Nullable PageSizer sizer) {
    this.session = session;
    this.statement = statement;
    this.sizer = sizer;
    this.wanted = DriverStatements.attributesOf(statement, session.getContext()).pageSizeInForce();
    this.page =
        sizer == null
            ? hold(StepFuture.await(session.executeAsync(statement)))
            : fetch(sizer, null);
  }

  /** Reads the first page of a SELECT that gives its rows one by one. */
  public static SizedRows of(CqlSession session, SimpleStatement select) {
    return new SizedRows(session, select, new PageSizer());
  }

  /** Runs a statement whose page size must stay as it is, such as one that folds rows. */
  public static SizedRows unsized(CqlSession session, SimpleStatement statement) {
    return new SizedRows(session, statement, null);
  }

  public ColumnDefinitions columns() {
    return page.getColumnDefinitions();
  }

  /** Those of the latest page. */
  public List<String> warnings() {
    return page.getExecutionInfo().getWarnings();
  }

  /** Whether the next row, if there is one, takes another request. */
  public boolean isAtEndOfPage() {
    return rows.isEmpty();
  }

  /** The rows that have not been read yet. */
  @Override
  public Iterator<Row> iterator() {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        while (rows.isEmpty() && page.hasMorePages()) {
          page =
              sizer == null
                  ? hold(StepFuture.await(page.fetchNextPage()))
                  : fetch(sizer, page.getExecutionInfo().getPagingState());
        }
        return !rows.isEmpty();
      }

      @Override
      public Row next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return rows.remove();
      }
    };
  }

  private AsyncResultSet fetch(PageSizer sizer, @Nullable ByteBuffer state) {
    while (true) {
      int asked = sizer.rows(wanted, PageSizer.PAGE_BYTES);
      AsyncResultSet result =
          hold(
              StepFuture.await(
                  session.executeAsync(statement.setPageSize(asked).setPagingState(state))));
      sizer.saw(
          rows.size(),
          rows.stream().map(DriverBackend::valuesOf).mapToLong(PageSizer::bytesIn).sum());
      if (state != null
          || !result.hasMorePages()
          || !sizer.wasTooSmall(asked, wanted, PageSizer.PAGE_BYTES)) {
        return result;
      }
    }
  }

  private AsyncResultSet hold(AsyncResultSet result) {
    rows.clear();
    result.currentPage().forEach(rows::add);
    return result;
  }
}
