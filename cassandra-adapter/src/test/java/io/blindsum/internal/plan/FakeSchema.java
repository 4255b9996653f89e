package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.cql.QualifiedName;
import io.blindsum.internal.value.CqlTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Tables for planning with no server, in the keyspace {@code shop} unless they name another. */
public final class FakeSchema implements Schema {
  public static final CqlIdentifier SHOP = CqlIdentifier.fromInternal("shop");

  private final Map<QualifiedName, Table> tables = new HashMap<>();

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
      CqlIdentifier id = CqlNames.parse(words[0]);
      types.put(id, CqlTypes.parse(words[1]));
      if (words.length > 2) {
        Map.of("partition", partition, "clustering", clustering, "static", statics)
            .get(words[2])
            .add(id);
      }
    }
    QualifiedName key =
        QualifiedName.parse(name).orElse(new QualifiedName(SHOP, CqlNames.parse(name)));
    CqlIdentifier baseName = base.equals(name) ? key.table() : CqlNames.parse(base);
    tables.put(
        key,
        new Table(
            baseName,
            types,
            partition,
            clustering,
            statics,
            Set.of(),
            null,
            TableComment.EMPTY,
            Map.of(),
            Map.of()));
    return this;
  }

  @Override
  public Optional<Table> table(CqlIdentifier keyspace, CqlIdentifier name) {
    return Optional.ofNullable(tables.get(new QualifiedName(keyspace, name)));
  }

  @Override
  public Set<CqlIdentifier> keyspaceNames() {
    return tables.keySet().stream().map(QualifiedName::keyspace).collect(Collectors.toSet());
  }

  @Override
  public Set<CqlIdentifier> tableNames(CqlIdentifier keyspace) {
    return tables.entrySet().stream()
        .filter(table -> table.getKey().keyspace().equals(keyspace))
        .map(table -> table.getValue().base())
        .collect(Collectors.toSet());
  }

  @Override
  public Optional<UserDefinedType> type(CqlIdentifier keyspace, CqlIdentifier name) {
    return Optional.empty();
  }
}
