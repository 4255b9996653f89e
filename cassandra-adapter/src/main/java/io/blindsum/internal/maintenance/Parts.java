package io.blindsum.internal.maintenance;

import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import io.blindsum.internal.cql.Names;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes apart a plain collection or user type that is not frozen, by the stamps of its parts. */
final class Parts {
  private Parts() {}

  /** An assignment with one variable, and what to bind to it. */
  record Change(String assignment, ByteBuffer value, Stamp stamp) {}

  /**
   * The changes that make a column hold {@code field}. They can be applied again, in one batch.
   *
   * @param present elements that a list should lose first
   */
  static List<Change> changes(ColumnMetadata column, @Nullable Field field, @Nullable Field present) {
    String name = Names.cql(column.getName());
    DataType type = column.getType();
    List<Change> changes = new ArrayList<>();
    if (type instanceof ListType) {
      // An element's place in a list is a hidden id, which a copy cannot keep. Adding it twice would
      // show it twice, so equal elements that are no newer are removed first.
      for (Field removed : Stream.of(field, present).filter(Objects::nonNull).toList()) {
        Stamp stamp = new Stamp(removed.newest().writeTime(), Stamp.NEVER);
        changes.add(new Change(name + " = " + name + " - ?", removed.value(), stamp));
      }
    }
    if (field != null) {
      changes.addAll(
          type instanceof UserDefinedType user
              ? setFields(name, user, field)
              : addElements(name, type, field));
    }
    return changes;
  }

  private static List<Change> setFields(String name, UserDefinedType type, Field field) {
    List<Change> changes = new ArrayList<>();
    List<@Nullable ByteBuffer> values = Values.fields(type, field.value());
    for (int i = 0; i < values.size(); i++) {
      ByteBuffer value = values.get(i);
      if (value != null) {
        String assignment = name + "." + Names.cql(type.getFieldNames().get(i)) + " = ?";
        changes.add(new Change(assignment, value, field.stamps().get(changes.size())));
      }
    }
    return changes;
  }

  /** One addition for each run of elements that share a stamp. */
  private static List<Change> addElements(String name, DataType type, Field field) {
    List<Change> changes = new ArrayList<>();
    List<ByteBuffer> elements = Values.elements(type, field.value());
    List<Stamp> stamps = field.stamps();
    int width = type instanceof MapType ? 2 : 1;
    int start = 0;
    for (int end = 1; end <= stamps.size(); end++) {
      if (end == stamps.size() || !stamps.get(end).equals(stamps.get(start))) {
        ByteBuffer run = Values.pack(elements.subList(start * width, end * width));
        run.putInt(run.position(), end - start); // A map counts its pairs.
        changes.add(new Change(name + " = " + name + " + ?", run, stamps.get(start)));
        start = end;
      }
    }
    return changes;
  }
}
