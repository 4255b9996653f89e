package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import io.blindsum.internal.cql.Names;
import io.blindsum.internal.value.CqlTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The tables of the keyspace {@code shop}, for planning with no server. */
public final class FakeSchema implements Schema {
  public static final CqlIdentifier SHOP = CqlIdentifier.fromInternal("shop");

  private final Map<CqlIdentifier, Table> tables = new HashMap<>();

  /** Each column is "name type", followed by "partition", "clustering" or "static" if it is. */
  public FakeSchema table(String name, String... columns) {
    return view(name, name, columns);
  }

  public FakeSchema view(String name, String base, String... columns) {
    Map<CqlIdentifier, DataType> types = new LinkedHashMap<>();
    List<CqlIdentifier> partition = new ArrayList<>();
    List<CqlIdentifier> clustering = new ArrayList<>();
    Set<CqlIdentifier> statics = new HashSet<>();
    for (String column : columns) {
      String[] words = column.split(" ", -1);
      CqlIdentifier id = Names.parse(words[0]);
      types.put(id, CqlTypes.parse(words[1]));
      if (words.length > 2) {
        Map.of("partition", partition, "clustering", clustering, "static", statics)
            .get(words[2])
            .add(id);
      }
    }
    tables.put(
        Names.parse(name), new Table(Names.parse(base), types, partition, clustering, statics));
    return this;
  }

  @Override
  public Optional<Table> table(CqlIdentifier keyspace, CqlIdentifier name) {
    return keyspace.equals(SHOP) ? Optional.ofNullable(tables.get(name)) : Optional.empty();
  }

  @Override
  public Optional<UserDefinedType> type(CqlIdentifier keyspace, CqlIdentifier name) {
    return Optional.empty();
  }
}
