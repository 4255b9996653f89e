package io.blindsum.internal.session;

import static com.datastax.oss.protocol.internal.ProtocolConstants.UNSET_VALUE;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import com.datastax.oss.protocol.internal.util.Bytes;
import io.blindsum.internal.cql.Span;
import io.blindsum.internal.cql.Term;
import io.blindsum.internal.plan.CellPlacement;
import io.blindsum.internal.plan.Parameter;
import io.blindsum.internal.plan.ProtectedColumn;
import io.blindsum.internal.plan.ProtectedTable;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.plan.SchemaMismatch;
import io.blindsum.internal.plan.Template;
import io.blindsum.internal.value.InvalidValueException;
import io.blindsum.internal.value.Json;
import io.blindsum.internal.value.Literals;
import io.blindsum.internal.value.Values;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The values that an application gave a statement's markers, and what the server gets for them. */
public final class Arguments {
  private final List<@Nullable ByteBuffer> values;
  private final Cells cells;

  /** Keeps {@code now()} and {@code uuid()} the same in all that is sent for one call. */
  private @Nullable Map<Span, Optional<ByteBuffer>> evaluated;

  Arguments(List<@Nullable ByteBuffer> values, Cells cells) {
    this.values = values;
    this.cells = cells;
  }

  @SuppressWarnings("ReferenceEquality") // the protocol's marker for "unset" is an empty buffer
  public static boolean isUnset(@Nullable ByteBuffer value) {
    return value == UNSET_VALUE;
  }

  /** The plain bytes of a term: null, or {@linkplain #isUnset unset} if it is a marker that is. */
  public @Nullable ByteBuffer evaluate(Term term, DataType type) {
    return term instanceof Term.Marker marker
        ? values.get(marker.index())
        : evaluateOnce(term, type);
  }

  private synchronized @Nullable ByteBuffer evaluateOnce(Term term, DataType type) {
    if (evaluated == null) {
      evaluated = new HashMap<>();
    }
    return evaluated
        .computeIfAbsent(
            term.span(),
            span ->
                Optional.ofNullable(
                    Literals.encode(
                        term, type, (marker, markerType) -> values.get(marker.index()))))
        .orElse(null);
  }

  /** The values for a template that has no {@link Parameter.Expected}. */
  public @Nullable ByteBuffer[] bind(Template template) {
    return bind(template, List.of());
  }

  /** The values for a template, given the cell that each of the plan's guards expects. */
  @Nullable ByteBuffer[] bind(Template template, List<@Nullable ByteBuffer> expected) {
    List<Parameter> parameters = template.parameters();
    @Nullable ByteBuffer[] bound = new ByteBuffer[parameters.size()];
    for (int i = 0; i < bound.length; i++) {
      Parameter parameter = parameters.get(i);
      if (parameter instanceof Parameter.Passed passed) {
        bound[i] = values.get(passed.marker().index());
      } else if (parameter instanceof Parameter.Sealed sealed) {
        bound[i] = seal(sealed);
      } else if (parameter instanceof Parameter.Evaluated once) {
        bound[i] = evaluate(once.term(), once.type());
      } else if (parameter instanceof Parameter.Document document) {
        bound[i] = seal(document);
      } else {
        bound[i] = expected.get(((Parameter.Expected) parameter).guard());
      }
    }
    return bound;
  }

  private @Nullable ByteBuffer seal(Parameter.Sealed parameter) {
    try {
      ByteBuffer value = evaluate(parameter.term(), parameter.layout().type());
      return isUnset(value) ? value : seal(value, parameter.layout());
    } catch (InvalidValueException e) {
      throw Refusal.invalidValue(parameter.columns().get(0).label(), e);
    }
  }

  private @Nullable ByteBuffer seal(@Nullable ByteBuffer value, CellPlacement layout) {
    if (layout instanceof CellPlacement.Cell cell) {
      return cells.seal(cell.column(), value);
    } else if (value == null || layout instanceof CellPlacement.NoCell) {
      return value;
    }
    List<@Nullable ByteBuffer> sealed = new ArrayList<>();
    if (layout instanceof CellPlacement.CellList candidates) {
      for (ByteBuffer candidate : Values.elements(layout.type(), value)) {
        sealed.add(seal(candidate, candidates.each()));
      }
      return Values.pack(sealed);
    }
    List<CellPlacement> parts = ((CellPlacement.CellTuple) layout).parts();
    for (ByteBuffer field : Values.fields(layout.type(), value)) {
      sealed.add(seal(field, parts.get(sealed.size())));
    }
    return Values.packFields(sealed);
  }

  private @Nullable ByteBuffer seal(Parameter.Document parameter) {
    ProtectedTable table = parameter.table();
    StringJoiner sealed = new StringJoiner(", ", "{", "}");
    members(parameter.term(), table)
        .forEach((key, json) -> sealed.add(Json.quote(key) + ": " + seal(table, key, json)));
    return StandardCharsets.UTF_8.encode(sealed.toString());
  }

  /** The members of the document of an INSERT JSON, each as JSON text. */
  Map<String, String> members(Term term, ProtectedTable table) {
    ByteBuffer document = evaluate(term, DataTypes.TEXT);
    if (document == null || isUnset(document)) {
      throw new Refusal("INSERT JSON into " + table.cql() + " needs a document");
    }
    try {
      Values.canonical(DataTypes.TEXT, document);
      return Json.members(StandardCharsets.UTF_8.decode(document.duplicate()).toString());
    } catch (InvalidValueException e) {
      throw Refusal.invalidValue("the JSON document for " + table.cql(), e);
    }
  }

  private String seal(ProtectedTable table, String key, String json) {
    if (!table.schema().columns().containsKey(Json.identifier(key))) {
      // The key is not quoted here: a document is data, and any part of it may be secret.
      throw new SchemaMismatch(
          "The JSON document has a key that is no column of " + table.cql() + ". Check its keys");
    }
    ProtectedColumn column = table.column(Json.identifier(key));
    if (column == null) {
      return json;
    }
    try {
      ByteBuffer cell = cells.seal(column, Json.fromJson(column.type(), json));
      return cell == null ? "null" : '"' + Bytes.toHexString(cell) + '"';
    } catch (InvalidValueException e) {
      throw Refusal.invalidValue(column.label(), e);
    }
  }
}
