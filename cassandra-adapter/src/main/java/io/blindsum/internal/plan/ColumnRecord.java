package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import io.blindsum.core.cell.ColumnSpec;
import io.blindsum.internal.value.CqlTypes;
import java.util.HashMap;
import java.util.Map;

/**
 * What all clients must agree on for one encrypted column. Immutable.
 *
 * @param type the type's {@linkplain CqlTypes#canonicalName canonical name}
 * @param equalityVersion the key version of an equality column, and 0 for any other
 * @param userTypes each user type in the type, those in its fields included
 */
public record ColumnRecord(
    String type, String context, int equalityVersion, Map<CqlIdentifier, TypeRecord> userTypes) {

  public ColumnRecord {
    userTypes = Map.copyOf(userTypes);
  }

  /** The record of a column, given its type with the fields of user types filled in. */
  public static ColumnRecord of(ColumnSpec spec, DataType type) {
    return new ColumnRecord(
        spec.cqlType(), spec.context(), spec.equalityVersion(), userTypesIn(type));
  }

  /** This record, after one of its user types was altered. */
  public ColumnRecord withAltered(UserDefinedType altered) {
    Map<CqlIdentifier, TypeRecord> types = userTypesIn(altered);
    types.putAll(userTypes);
    types.put(altered.getName(), TypeRecord.of(altered));
    return new ColumnRecord(type, context, equalityVersion, types);
  }

  private static Map<CqlIdentifier, TypeRecord> userTypesIn(DataType type) {
    Map<CqlIdentifier, TypeRecord> types = new HashMap<>();
    CqlTypes.userTypes(type).forEach(user -> types.put(user.getName(), TypeRecord.of(user)));
    return types;
  }
}
