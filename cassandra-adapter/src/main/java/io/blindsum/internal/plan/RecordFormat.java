package io.blindsum.internal.plan;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.blindsum.core.BlindsumException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A record as one line: its version, a space and a JSON object. A later release may add members,
 * which are ignored here, and raises the version when they may not be.
 */
final class RecordFormat {
  private static final int VERSION = 1;
  private static final Pattern LINE = Pattern.compile("(\\d{1,9}) (.*)", Pattern.DOTALL);
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final Comparator<CqlIdentifier> BY_NAME =
      Comparator.comparing(CqlIdentifier::asInternal);

  private RecordFormat() {}

  /** Equal records give equal text. */
  static String print(TableRecord record) {
    ObjectNode root = MAPPER.createObjectNode().put("keyring", record.keyringId());
    new TreeSet<>(record.retired()).forEach(root.putArray("retired")::add);
    if (!record.narrowed().isEmpty()) {
      new TreeSet<>(record.narrowed()).forEach(root.putArray("equality-only")::add);
    }
    ObjectNode columns = root.putObject("columns");
    sorted(record.columns())
        .forEach((name, column) -> print(column, columns.putObject(name.asInternal())));
    return VERSION + " " + root;
  }

  private static void print(ColumnRecord column, ObjectNode node) {
    node.put("type", column.type()).put("context", column.context());
    if (column.equalityVersion() != 0) {
      node.put("key-version", column.equalityVersion());
    }
    if (column.userTypes().isEmpty()) {
      return;
    }
    ObjectNode types = node.putObject("user-types");
    sorted(column.userTypes())
        .forEach(
            (name, type) -> {
              ArrayNode fields = types.putArray(name.asInternal());
              for (TypeRecord.FieldRecord field : type.fields()) {
                fields.addObject().put("name", field.name().asInternal()).put("type", field.type());
              }
            });
  }

  /**
   * Reads a record.
   *
   * @throws BlindsumException with the end of a sentence about the record
   */
  static TableRecord parse(String line) {
    Matcher parts = LINE.matcher(line);
    require(parts.matches());
    if (Integer.parseInt(parts.group(1)) > VERSION) {
      throw new BlindsumException(
          "has version %s, but this client reads version %d. Upgrade Blindsum"
              .formatted(parts.group(1), VERSION));
    }
    JsonNode root;
    try {
      root = MAPPER.readTree(parts.group(2));
    } catch (JsonProcessingException e) {
      throw new BlindsumException("is damaged", e);
    }
    return new TableRecord(
        text(root.path("keyring")),
        versions(root.path("retired")),
        root.has("equality-only") ? versions(root.path("equality-only")) : Set.of(),
        members(root.path("columns"), RecordFormat::column));
  }

  private static Set<Integer> versions(JsonNode node) {
    Set<Integer> versions = new HashSet<>();
    elements(node).forEach(version -> versions.add(version(version)));
    return versions;
  }

  private static ColumnRecord column(JsonNode node) {
    return new ColumnRecord(
        text(node.path("type")),
        text(node.path("context")),
        node.has("key-version") ? version(node.path("key-version")) : 0,
        node.has("user-types") ? members(node.path("user-types"), RecordFormat::type) : Map.of());
  }

  private static TypeRecord type(JsonNode node) {
    List<TypeRecord.FieldRecord> fields = new ArrayList<>();
    for (JsonNode field : elements(node)) {
      CqlIdentifier name = CqlIdentifier.fromInternal(text(field.path("name")));
      fields.add(new TypeRecord.FieldRecord(name, text(field.path("type"))));
    }
    return new TypeRecord(fields);
  }

  private static <T> Map<CqlIdentifier, T> members(JsonNode node, Function<JsonNode, T> reader) {
    require(node.isObject());
    Map<CqlIdentifier, T> members = new HashMap<>();
    node.fieldNames()
        .forEachRemaining(
            name -> members.put(CqlIdentifier.fromInternal(name), reader.apply(node.path(name))));
    return members;
  }

  private static Iterable<JsonNode> elements(JsonNode node) {
    require(node.isArray());
    return node;
  }

  private static String text(JsonNode node) {
    require(node.isTextual());
    return node.textValue();
  }

  private static int version(JsonNode node) {
    require(node.isInt() && node.intValue() > 0);
    return node.intValue();
  }

  private static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw new BlindsumException("is damaged");
    }
  }

  private static <T> Map<CqlIdentifier, T> sorted(Map<CqlIdentifier, T> map) {
    Map<CqlIdentifier, T> sorted = new TreeMap<>(BY_NAME);
    sorted.putAll(map);
    return sorted;
  }
}
