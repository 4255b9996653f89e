package io.blindsum.internal.plan;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.value.CqlTypes;
import java.util.ArrayList;
import java.util.List;

/** The fields of a user type. A stored value has no names, so their order is its meaning. */
public record TypeRecord(List<FieldRecord> fields) {

  /** A field, with the canonical name of its type. */
  public record FieldRecord(CqlIdentifier name, String type) {}

  public TypeRecord {
    fields = List.copyOf(fields);
  }

  public static TypeRecord of(UserDefinedType type) {
    List<FieldRecord> fields = new ArrayList<>();
    for (CqlIdentifier name : type.getFieldNames()) {
      fields.add(
          new FieldRecord(name, CqlTypes.canonicalName(type.getFieldTypes().get(fields.size()))));
    }
    return new TypeRecord(fields);
  }

  /**
   * Whether values that were stored with these fields keep their meaning under later ones. Fields
   * may have been added at the end or renamed, but none has moved, gone or changed its type.
   */
  public boolean isKeptBy(TypeRecord later) {
    List<CqlIdentifier> names = later.fields.stream().map(FieldRecord::name).toList();
    for (int i = 0; i < fields.size(); i++) {
      int position = names.indexOf(fields.get(i).name());
      if (i >= names.size()
          || (position >= 0 && position != i)
          || !fields.get(i).type().equals(later.fields.get(i).type())) {
        return false;
      }
    }
    return true;
  }

  /** The fields as CREATE TYPE lists them. */
  @Override
  public String toString() {
    return fields.stream()
        .map(field -> CqlNames.cql(field.name()) + " " + field.type())
        .collect(joining(", ", "(", ")"));
  }
}
