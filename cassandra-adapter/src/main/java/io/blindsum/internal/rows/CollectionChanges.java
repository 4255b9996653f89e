package io.blindsum.internal.rows;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Changes to the parts of a plain collection or user type that is not frozen, each at its stamp.
 */
final class CollectionChanges {
  private CollectionChanges() {}

  /** An assignment with one variable, and what to bind to it. */
  record PartChange(String assignment, @Nullable ByteBuffer value, CellTimes stamp) {}

  static boolean isList(DataType type) {
    return type instanceof ListType list && !list.isFrozen();
  }

  /** The changes that add a value's parts to a column. In one batch, they can be applied again. */
  static List<PartChange> additions(CqlIdentifier column, DataType type, StoredValue field) {
    String name = CqlNames.cql(column);
    if (type instanceof UserDefinedType user) {
      return fields(name, user, field);
    }
    List<PartChange> changes = new ArrayList<>();
    if (isList(type)) {
      // An element's place is a hidden id that a copy cannot keep, so it would show twice.
      changes.add(clearList(column, field));
    }
    List<ByteBuffer> elements = Values.elements(type, field.value());
    List<CellTimes> stamps = field.stamps();
    int start = 0;
    for (int end = 1; end <= stamps.size(); end++) {
      if (end == stamps.size() || !stamps.get(end).equals(stamps.get(start))) {
        ByteBuffer run = Values.pack(elements.subList(start * width(type), end * width(type)));
        run.putInt(run.position(), end - start); // A map counts its pairs.
        changes.add(new PartChange(name + " = " + name + " + ?", run, stamps.get(start)));
        start = end;
      }
    }
    return changes;
  }

  /** Removes a list's elements that equal these and are no newer. */
  static PartChange clearList(CqlIdentifier column, StoredValue field) {
    String name = CqlNames.cql(column);
    return removal(name + " = " + name + " - ?", field.value(), field.newest());
  }

  /** The changes that delete what is {@code present} but not {@code wanted}, in any but a list. */
  static List<PartChange> removals(
      CqlIdentifier column, DataType type, @Nullable StoredValue wanted, StoredValue present) {
    String name = CqlNames.cql(column);
    List<PartChange> changes = new ArrayList<>();
    if (!CqlTypes.isMultiCell(type)) {
      if (wanted == null) {
        changes.add(removal(name + " = ?", null, present.newest()));
      }
    } else if (type instanceof UserDefinedType user) {
      List<PartChange> kept = wanted == null ? List.of() : fields(name, user, wanted);
      for (PartChange field : fields(name, user, present)) {
        if (kept.stream().noneMatch(other -> other.assignment().equals(field.assignment()))) {
          changes.add(removal(field.assignment(), null, field.stamp()));
        }
      }
    } else {
      Set<ByteBuffer> kept = wanted == null ? Set.of() : new HashSet<>(keys(type, wanted));
      List<ByteBuffer> keys = keys(type, present);
      for (int i = 0; i < keys.size(); i++) {
        if (!kept.contains(keys.get(i))) {
          ByteBuffer key = Values.pack(List.of(keys.get(i)));
          changes.add(removal(name + " = " + name + " - ?", key, present.stamps().get(i)));
        }
      }
    }
    return changes;
  }

  private static PartChange removal(
      String assignment, @Nullable ByteBuffer value, CellTimes removed) {
    return new PartChange(assignment, value, new CellTimes(removed.writeTime(), CellTimes.NEVER));
  }

  private static List<PartChange> fields(String name, UserDefinedType type, StoredValue field) {
    List<PartChange> changes = new ArrayList<>();
    List<@Nullable ByteBuffer> values = Values.fields(type, field.value());
    for (int i = 0; i < values.size(); i++) {
      ByteBuffer value = values.get(i);
      if (value != null) {
        String assignment = name + "." + CqlNames.cql(type.getFieldNames().get(i)) + " = ?";
        changes.add(new PartChange(assignment, value, field.stamps().get(changes.size())));
      }
    }
    return changes;
  }

  /** A set's elements, or a map's keys. */
  private static List<ByteBuffer> keys(DataType type, StoredValue field) {
    List<ByteBuffer> elements = Values.elements(type, field.value());
    return IntStream.range(0, elements.size() / width(type))
        .mapToObj(i -> elements.get(i * width(type)))
        .toList();
  }

  private static int width(DataType type) {
    return type instanceof MapType ? 2 : 1;
  }
}
