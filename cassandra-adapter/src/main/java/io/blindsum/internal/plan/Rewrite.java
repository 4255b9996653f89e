package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.cql.Term;
import java.util.List;
import java.util.Map;

/**
 * The text that is sent in a statement's place, and where the cells are in what goes and comes.
 *
 * @param markers the application's bind markers
 * @param variables those of them that no {@link Parameter.Passed} hands on, by index
 * @param tables the protected tables that the statement reads or writes
 * @param batch whether the text is a batch
 */
public record Rewrite(
    Template template,
    List<Term.Marker> markers,
    Map<Integer, ResultColumn> variables,
    ResultCells resultCells,
    List<ProtectedTable> tables,
    boolean batch,
    BlobValues blobValues,
    KeyLookup lookup) {

  /**
   * A column that the server described, with this type and the application's name for its table.
   */
  public ResultColumn shown(ResultColumn stored, DataType type) {
    CqlIdentifier name = stored.table();
    for (ProtectedTable table : tables) {
      if (table.keyspace().equals(stored.keyspace()) && table.name().equals(stored.table())) {
        name = table.applicationName();
      }
    }
    return new ResultColumn(stored.keyspace(), name, stored.name(), type);
  }
}
