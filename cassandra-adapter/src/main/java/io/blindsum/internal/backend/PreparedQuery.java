package io.blindsum.internal.backend;

import io.blindsum.internal.cql.ResultColumn;
import java.util.List;

/** A text that the server has prepared. Implementations are thread-safe. */
public interface PreparedQuery {
  String text();

  List<ResultColumn> variables();

  /** The variables that make up the partition key, or none if the text gives a part of it. */
  List<Integer> partitionKeyIndices();

  List<ResultColumn> resultColumns();
}
