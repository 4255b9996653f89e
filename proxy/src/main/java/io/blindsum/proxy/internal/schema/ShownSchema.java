package io.blindsum.proxy.internal.schema;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.datastax.oss.driver.api.core.type.TupleType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import com.datastax.oss.driver.api.core.type.VectorType;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.response.event.SchemaChangeEvent;
import com.datastax.oss.protocol.internal.response.result.SchemaChange;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.plan.Schema;
import io.blindsum.internal.plan.ShownTables;
import io.blindsum.internal.plan.TableComment;
import io.blindsum.policy.ColumnPolicy;
import io.blindsum.policy.Policy;
import io.blindsum.policy.TablePolicy;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The application's view of the stored tables. Thread-safe. */
public record ShownSchema(Policy policy, Supplier<Schema> schema) {
  /** The rules of a stored table, or those of a view's table, if it has encrypted columns. */
  Optional<TablePolicy> rulesOf(String keyspace, String stored) {
    CqlIdentifier name = CqlIdentifier.fromInternal(stored);
    CqlIdentifier base =
        schema
            .get()
            .table(CqlIdentifier.fromInternal(keyspace), name)
            .map(Schema.Table::base)
            .orElse(name);
    return Optional.ofNullable(tablesIn(keyspace).get(base));
  }

  /** The name that the application knows a stored table by. Empty if another table has taken it. */
  Optional<String> shownName(String keyspace, String stored) {
    TablePolicy rules = tablesIn(keyspace).get(CqlIdentifier.fromInternal(stored));
    return rules != null
        ? Optional.of(rules.table().asInternal())
        : Optional.of(stored).filter(name -> storedName(keyspace, name).equals(name));
  }

  String storedName(String keyspace, String shown) {
    return tablesIn(keyspace).values().stream()
        .filter(rules -> rules.table().asInternal().equals(shown))
        .map(rules -> rules.storedName().asInternal())
        .findAny()
        .orElse(shown);
  }

  private Map<CqlIdentifier, TablePolicy> tablesIn(String keyspace) {
    return ShownTables.byStoredName(policy, CqlIdentifier.fromInternal(keyspace));
  }

  /** A column's type in CQL. One that does not fit its policy keeps its own, as in a session. */
  static String typeOf(TablePolicy rules, String column, String storedType) {
    ColumnPolicy encrypted = rules.columns().get(CqlIdentifier.fromInternal(column));
    return encrypted == null || !storedType.equals("blob") ? storedType : cql(encrypted.dataType());
  }

  /** A type as Cassandra prints it, which names no keyspace. */
  private static String cql(DataType type) {
    if (type instanceof UserDefinedType user) {
      return frozenIf(user.isFrozen(), CqlNames.cql(user.getName()));
    } else if (type instanceof ListType list) {
      return frozenIf(list.isFrozen(), "list<" + cql(list.getElementType()) + ">");
    } else if (type instanceof SetType set) {
      return frozenIf(set.isFrozen(), "set<" + cql(set.getElementType()) + ">");
    } else if (type instanceof MapType map) {
      return frozenIf(
          map.isFrozen(), "map<" + cql(map.getKeyType()) + ", " + cql(map.getValueType()) + ">");
    } else if (type instanceof TupleType tuple) {
      return tuple.getComponentTypes().stream()
          .map(ShownSchema::cql)
          .collect(joining(", ", "frozen<tuple<", ">>"));
    } else if (type instanceof VectorType vector) {
      return "vector<" + cql(vector.getElementType()) + ", " + vector.getDimensions() + ">";
    }
    return type.asCql(false, true);
  }

  private static String frozenIf(boolean frozen, String type) {
    return frozen ? "frozen<" + type + ">" : type;
  }

  /** The application's part of a protected table's comment. */
  static String withoutRecord(String comment) {
    return TableComment.of(comment).withRecord(null).toString();
  }

  /** A change under the application's name. To drop a table that it does not see drops nothing. */
  public SchemaChange show(SchemaChange change) {
    if (!change.target.equals(ProtocolConstants.SchemaChangeTarget.TABLE)) {
      return change;
    }
    Optional<String> name = shownName(change.keyspace, change.object);
    return new SchemaChange(
        name.isPresent() ? change.changeType : ProtocolConstants.SchemaChangeType.UPDATED,
        change.target,
        change.keyspace,
        name.orElse(change.object),
        change.arguments);
  }

  public SchemaChangeEvent show(SchemaChangeEvent event) {
    SchemaChange shown =
        show(
            new SchemaChange(
                event.changeType, event.target, event.keyspace, event.object, event.arguments));
    return new SchemaChangeEvent(
        shown.changeType, shown.target, shown.keyspace, shown.object, shown.arguments);
  }
}
