package io.blindsum.session;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import io.blindsum.internal.value.ByteRow;
import io.blindsum.internal.value.CqlTypes;
import io.blindsum.internal.value.Parts;
import io.blindsum.internal.value.Values;
import io.blindsum.testing.SharedNode;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** Seeded tests of the {@link Twins}' encrypted values, and the reads that have them. */
record FilterGenerator(Random random, ColumnValues columns, SelectorGenerator selectors) {
  private static final List<String> NAMES = List.copyOf(Twins.COLUMNS.keySet());

  Query rows(Query query, int key) {
    if (random.nextInt(12) == 0) {
      relation(query.add("SELECT DISTINCT k, shared FROM wide WHERE "), "shared");
      return query.add(pick("", " LIMIT 2") + " ALLOW FILTERING");
    }
    // Cassandra takes a map literal for a static column, and then refuses to restrict c.
    boolean computed = random.nextInt(5) == 0;
    if (computed) {
      selectors.several(query);
    } else {
      query
          .add(pick("SELECT ", "SELECT ", "SELECT JSON "))
          .add(
              pick(
                  "*",
                  "k, c",
                  "a_text",
                  "c, shared, a_int AS renamed, plain_int",
                  "findable, a_udt"));
    }
    String plain =
        pick(
                "",
                "",
                "",
                "k = KEY AND ",
                "k IN (3, 0, KEY) AND ",
                computed ? "" : "c > 0 AND ",
                "token(k) > 0 AND ")
            .replace("KEY", "" + key);
    where(query, plain).add(plain.startsWith("k =") ? pick("", " ORDER BY c DESC") : "");
    return limits(query);
  }

  Query groups(Query query, int key) {
    boolean grouped = random.nextBoolean();
    query
        .add(pick("SELECT ", "SELECT ", "SELECT JSON "))
        .add(
            pick(
                "count(*)",
                "k, c, count(a_text), min(a_int), max(plain_text)",
                "sum(cast(a_bigint AS varint)), avg(a_int), count(shared)",
                grouped ? "*" : "count(1), a_text",
                grouped ? "k, a_list, a_int / 2" : "sum(plain_int)"));
    where(query, pick("", "", "k = " + key + " AND ", "k IN (3, 0, 1) AND "));
    return grouped
        ? limits(query.add(pick(" GROUP BY k", " GROUP BY k, c")))
        : query.add(" ALLOW FILTERING");
  }

  /** The order of these rows depends on the keyring, so there is no limit. */
  Query onEqualityColumns(Query query) {
    query.add("SELECT " + pick("*", "note, email", "count(*)") + " FROM lookup WHERE ");
    if (random.nextInt(3) == 0) {
      operand(query.add("email = "), "email").add(" AND (code, seq) " + bound() + " (");
      return query
          .add(DataTypes.INT, columns.value("code"))
          .add(", " + random.nextInt(2) + ") ALLOW FILTERING");
    }
    String column = pick("email", "code", "tag", "amount");
    return query
        .add(column + " " + bound() + " ")
        .add(columns.typeOf(column), columns.value(column))
        .add(" ALLOW FILTERING");
  }

  /**
   * Cassandra compares a map's values as if they were keys, so those are only tested for equality.
   */
  Query conditionOnPart(Query query) {
    String column = pick("a_list", "frozen_list", "frozen_map", "a_nest", "a_udt", "frozen_udt");
    DataType whole = columns.typeOf(column);
    DataType type;
    Supplier<ByteBuffer> value;
    if (whole instanceof UserDefinedType user) {
      int field = random.nextInt(2);
      query.add(column + "." + user.getFieldNames().get(field).asCql(true));
      type = user.getFieldTypes().get(field);
      value = () -> Values.fields(whole, columns.value(column)).get(field);
    } else {
      ByteBuffer key =
          whole instanceof MapType
              ? columns.key(column)
              : ByteRow.bytesOf(random.nextInt(column.equals("a_list") ? -1 : 0, 9) % 3);
      query.add(column + "[").add(Parts.keyType(whole), key).add("]");
      type = columns.elementType(column);
      value = () -> random.nextInt(6) == 0 ? null : columns.element(column);
    }
    return switch (random.nextInt(whole instanceof MapType ? 3 : 5)) {
      case 0 ->
          unsetOr(query.add(" IN (").add(type, value.get()).add(", "), type, value.get(), 4)
              .add(")");
      case 1, 2 -> unsetOr(query.add(pick(" = ", " != ")), type, value.get(), 20);
      default -> query.add(" " + bound() + " ").add(type, value.get());
    };
  }

  Query contains(Query query, String column) {
    return columns.typeOf(column) instanceof MapType && random.nextBoolean()
        ? query.add(column + " CONTAINS KEY ").add(columns.keyType(column), columns.key(column))
        : query
            .add(column + " CONTAINS ")
            .add(columns.elementType(column), columns.element(column));
  }

  private Query where(Query query, String plain) {
    relation(
        query.add(" FROM wide WHERE " + plain),
        random.nextInt(10) == 0 ? "shared" : NAMES.get(random.nextInt(NAMES.size())));
    return random.nextInt(5) > 0
        ? query
        : relation(query.add(" AND "), pick("shared", "plain_int", "findable", "a_int", "a_set"));
  }

  private Query relation(Query query, String column) {
    DataType type = columns.typeOf(column);
    if (type instanceof MapType && random.nextInt(3) == 0) {
      return query
          .add(column + "[")
          .add(columns.keyType(column), columns.key(column))
          .add("] = ")
          .add(columns.elementType(column), columns.element(column));
    } else if (Parts.isCollection(type)
        && random.nextInt(CqlTypes.isMultiCell(type) ? 20 : 2) > 0) {
      return contains(query, column);
    }
    // Cassandra 4 has no IN outside the primary key.
    return switch (random.nextInt(SharedNode.isCassandra5() ? 0 : 2, 8)) {
      case 0 ->
          query
              .add(column + " IN (")
              .add(type, columns.value(column))
              .add(", ")
              .add(type, columns.value(column))
              .add(")");
      case 1 ->
          query.hasMarkers()
              ? query
                  .add(column + " IN ")
                  .add(
                      DataTypes.listOf(type),
                      Values.pack(List.of(columns.value(column), columns.value(column))))
              : query.add(column + " IN ()");
      case 2, 3 -> operand(query.add(column + " = "), column);
      case 4 ->
          operand(
              operand(query.add(column + pick(" > ", " >= ")), column)
                  .add(" AND " + column + " " + bound() + " "),
              column);
      default -> operand(query.add(column + " " + bound() + " "), column);
    };
  }

  private Query operand(Query query, String column) {
    return unsetOr(
        query, columns.typeOf(column), random.nextInt(40) == 0 ? null : columns.value(column), 40);
  }

  private Query unsetOr(Query query, DataType type, ByteBuffer value, int oneIn) {
    return random.nextInt(oneIn) == 0 ? query.addUnset(type) : query.add(type, value);
  }

  private Query limits(Query query) {
    for (String limit : List.of(" PER PARTITION LIMIT ", " LIMIT ")) {
      if (random.nextInt(3) == 0) {
        unsetOr(
            query.add(limit),
            DataTypes.INT,
            ByteRow.bytesOf(random.nextInt(1, limit.contains("PER") ? 3 : 6)),
            query.isPrepared() ? 4 : Integer.MAX_VALUE);
      }
    }
    return query.add(" ALLOW FILTERING");
  }

  private String bound() {
    return pick("<", "<=", ">", ">=");
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
