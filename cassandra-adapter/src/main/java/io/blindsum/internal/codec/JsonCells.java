package io.blindsum.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.plan.CellPlacement;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.ProtectedTable;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.plan.SchemaMismatch;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Json;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Finds the cells' places in the documents of INSERT JSON and SELECT JSON. */
public final class JsonCells {
  /** Seals or opens one member. */
  interface MemberCodec<T> {
    @Nullable ByteBuffer apply(T member, @Nullable ByteBuffer bytes);
  }

  private JsonCells() {}

  /** The members of the document of an INSERT JSON, each as JSON text. */
  public static Map<String, String> members(ProtectedTable table, @Nullable ByteBuffer document) {
    if (document == null || ByteRow.isUnset(document)) {
      throw new Refusal("INSERT JSON into " + table.cql() + " needs a document");
    }
    try {
      Values.canonical(DataTypes.TEXT, document);
      return Json.members(UTF_8.decode(document.duplicate()).toString());
    } catch (InvalidValueException e) {
      throw Refusal.invalidValue("the JSON document for " + table.cql(), e);
    }
  }

  static ByteBuffer seal(
      ProtectedTable table, @Nullable ByteBuffer document, MemberCodec<ProtectedColumn> codec) {
    return map(
        members(table, document),
        (name, json) -> {
          if (!table.schema().columns().containsKey(name)) {
            // The key is not quoted here: a document is data, and any part of it may be secret.
            throw new SchemaMismatch(
                "The JSON document has a key that is no column of "
                    + table.cql()
                    + ". Check its keys");
          }
          ProtectedColumn column = table.column(name);
          return column == null ? json : seal(column, json, codec);
        });
  }

  private static String seal(
      ProtectedColumn column, String json, MemberCodec<ProtectedColumn> codec) {
    try {
      return Json.toJson(DataTypes.BLOB, codec.apply(column, Json.fromJson(column.type(), json)));
    } catch (InvalidValueException e) {
      throw Refusal.invalidValue(column.label(), e);
    }
  }

  @SuppressWarnings("UnusedException") // the message says it all
  static ByteBuffer open(
      Map<CqlIdentifier, CellPlacement> cells,
      ByteBuffer document,
      MemberCodec<CellPlacement> codec) {
    try {
      return map(
          Json.members(UTF_8.decode(document.duplicate()).toString()),
          (name, json) -> {
            CellPlacement cell = cells.get(name);
            return cell == null
                ? json
                : Json.toJson(cell.type(), codec.apply(cell, Json.fromJson(DataTypes.BLOB, json)));
          });
    } catch (InvalidValueException e) {
      throw new InvalidResultException("The server's JSON cannot be read: " + e.getMessage());
    }
  }

  private static ByteBuffer map(
      Map<String, String> members, BiFunction<CqlIdentifier, String, String> change) {
    StringJoiner document = new StringJoiner(", ", "{", "}");
    members.forEach(
        (key, json) ->
            document.add(Json.quote(key) + ": " + change.apply(Json.identifier(key), json)));
    return UTF_8.encode(document.toString());
  }
}
