package io.blindsum.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.internal.cql.CqlNames;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.ProtectedTable;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.plan.SchemaMismatch;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Json;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Finds the cells' places in the document of an INSERT JSON. */
public final class JsonCells {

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

  /** The JSON text that a document's members give for a column of the key, or null if none does. */
  public static @Nullable String keyMember(
      ProtectedTable table, Map<String, String> members, CqlIdentifier column) {
    List<String> found =
        members.keySet().stream().filter(name -> Json.identifier(name).equals(column)).toList();
    if (found.size() > 1) {
      throw new Refusal(
          "The JSON document for "
              + table.cql()
              + " gives the key column "
              + CqlNames.cql(column)
              + " twice");
    }
    return found.isEmpty() ? null : members.get(found.get(0));
  }

  /** The document with these members. */
  public static ByteBuffer document(Map<String, String> members) {
    StringJoiner document = new StringJoiner(", ", "{", "}");
    members.forEach((name, json) -> document.add(Json.quote(name) + ": " + json));
    return UTF_8.encode(document.toString());
  }

  static ByteBuffer seal(ProtectedTable table, @Nullable ByteBuffer document, RowCodec codec) {
    Map<String, String> members = members(table, document);
    if (!members.keySet().stream()
        .map(Json::identifier)
        .allMatch(table.schema().columns()::containsKey)) {
      // The key is not quoted here: a document is data, and any part of it may be secret.
      throw new SchemaMismatch(
          "The JSON document has a key that is no column of " + table.cql() + ". Check its keys");
    }
    List<CqlIdentifier> primaryKey = table.schema().primaryKey();
    Map<Integer, @Nullable ByteBuffer> known = new HashMap<>();
    RowCodec.StoredKey key =
        index ->
            known.computeIfAbsent(
                index,
                unused -> {
                  CqlIdentifier name = primaryKey.get(index);
                  return Json.fromJson(
                      table.schema().typeOf(name),
                      requireNonNullElse(keyMember(table, members, name), "null"));
                });
    // An encrypted key is bound as its cell, so the equality columns go first.
    for (boolean equality : List.of(true, false)) {
      members.replaceAll(
          (name, json) -> {
            ProtectedColumn column = table.column(Json.identifier(name));
            return column == null || column.policy().equality() != equality
                ? json
                : seal(column, json, key, codec);
          });
    }
    return document(members);
  }

  private static String seal(
      ProtectedColumn column, String json, RowCodec.StoredKey key, RowCodec codec) {
    try {
      return Json.toJson(
          DataTypes.BLOB, codec.seal(column, Json.fromJson(column.type(), json), key));
    } catch (InvalidValueException e) {
      throw Refusal.invalidValue(column.label(), e);
    }
  }
}
