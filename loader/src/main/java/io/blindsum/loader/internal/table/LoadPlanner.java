package io.blindsum.loader.internal.table;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.cell.CellFormat;
import io.blindsum.loader.internal.infer.ColumnFormat;
import io.blindsum.loader.internal.infer.ColumnSurvey;
import io.blindsum.loader.internal.infer.Inference;
import io.blindsum.loader.internal.infer.ValueOptions;
import io.blindsum.loader.internal.read.Fields;
import io.blindsum.loader.internal.read.Records;
import io.blindsum.loader.internal.read.TableFile;
import io.blindsum.policy.ColumnPolicy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** Reads the files once, and fits them to a table. It needs no server. Not thread-safe. */
public final class LoadPlanner {
  private final TargetTable target;
  private final Consumer<String> notes;
  private final List<InputFile> inputs = new ArrayList<>();
  private final Set<String> names = new LinkedHashSet<>();
  private final Set<String> unnamed = new LinkedHashSet<>();
  private final ColumnLookup lookup = new ColumnLookup();
  private final TableOptions options;
  private final ValueOptions values;

  /** Checks the options against the headers and the table, before any row is read. */
  public LoadPlanner(
      List<TableFile> files,
      TargetTable target,
      TableOptions options,
      ValueOptions values,
      Consumer<String> notes) {
    this.target = target;
    this.notes = notes;
    for (TableFile file : files) {
      addInput(file);
    }
    target.types().keySet().stream()
        .filter(name -> !names.contains(name))
        .forEach(name -> lookup.add(name, name));
    this.options = options.renamed(lookup::find);
    this.values = values.renamed(lookup::find);
    target.requireAgreement(this.options);
    for (String name : names) {
      if (!unnamed.contains(name)) {
        requireEverywhere(name);
      }
    }
  }

  private void addInput(TableFile file) {
    Set<String> known = new LinkedHashSet<>(target.types().keySet());
    known.addAll(names);
    List<String> assigned = ColumnNames.assign(file.header(), lookup, known);
    if (target.table() != null && assigned.stream().noneMatch(target.types()::containsKey)) {
      // The names are not repeated, since they may well be someone's data.
      throw new BlindsumException(
          "The header of %s names none of the table's columns, which are %s. For a file with no header, pass --columns"
              .formatted(file.source().name(), String.join(", ", target.types().keySet())));
    }
    for (int field = 0; field < assigned.size(); field++) {
      lookup.add(file.header().get(field), assigned.get(field));
      if (file.header().get(field).isBlank()) {
        unnamed.add(assigned.get(field));
      }
    }
    names.addAll(assigned);
    inputs.add(new InputFile(file, assigned));
  }

  private void requireEverywhere(String name) {
    if (target.table() != null && !target.types().containsKey(name)) {
      throw new BlindsumException(
          "Table %s has no column %s. Its columns are %s. For a file with no header, pass --columns"
              .formatted(options.name(), name, String.join(", ", target.types().keySet())));
    }
    for (InputFile input : inputs) {
      if (!input.names().contains(name)) {
        throw new BlindsumException(
            "%s has no column %s, though another file has. Load them one at a time"
                .formatted(input.file().source().name(), name));
      }
    }
  }

  public TablePlan plan() {
    LoadKey stated = target.table() != null ? target.key() : options.key();
    LoadKey key = stated != null ? stated : LoadKey.GENERATED;
    boolean generatesKey = key.equals(LoadKey.GENERATED) && !names.contains(LoadKey.ROW_ID);
    requireColumns(key, generatesKey);
    Map<String, ColumnSurvey> surveys = new LinkedHashMap<>();
    long rows = survey(surveys);
    if (inputs.stream().filter(input -> input.file().rejectTotals()).count() > 0) {
      survey(surveys);
    }
    for (String name : key.columns()) {
      ColumnSurvey column = surveys.get(name);
      if (column != null
          && column.mayMergeAsNumbers()
          && new KeySpellings(inputs, rows).merge(name, column.decimalMark())) {
        column.keepSpellingsApart();
      }
    }
    for (String name : unnamed) {
      if (requireNonNull(surveys.get(name)).isEmpty() && !key.columns().contains(name)) {
        surveys.remove(name);
      } else {
        requireEverywhere(name);
      }
    }
    boolean commaCountry = inputs.stream().anyMatch(input -> input.file().suggestsDecimalComma());
    Map<String, ColumnFormat> spellings =
        Inference.decide(List.copyOf(surveys.values()), values, commaCountry, notes);
    if (generatesKey) {
      spellings.put(
          LoadKey.ROW_ID, new ColumnFormat(DataTypes.UUID, false, false, null, 0, 0, rows, 0));
    } else if (stated == null
        && !requireNonNull(spellings.get(LoadKey.ROW_ID)).type().equals(DataTypes.UUID)) {
      throw new BlindsumException(
          "The file has a column row_id, which is the name of a generated key. Choose a key, as in --key row_id");
    }
    Set<String> order = new LinkedHashSet<>(key.columns());
    order.addAll(spellings.keySet());
    List<LoadColumn> columns =
        order.stream().map(name -> column(name, requireNonNull(spellings.get(name)), key)).toList();
    return new TablePlan(options, target, inputs, values, columns, key, generatesKey, rows);
  }

  private void requireColumns(LoadKey key, boolean generatesKey) {
    boolean canGenerate =
        generatesKey
            && target.types().getOrDefault(LoadKey.ROW_ID, DataTypes.UUID).equals(DataTypes.UUID);
    for (String name : key.columns()) {
      if (!names.contains(name) && !canGenerate) {
        throw new BlindsumException("The file has no column " + name + ", which the key needs");
      }
    }
    for (String name : target.types().keySet()) {
      if (names.contains(name) || key.columns().contains(name)) {
        continue;
      } else if (target.table() == null) {
        throw new BlindsumException(
            "The policy for %s has a column %s, but the file has none"
                .formatted(options.name(), name));
      }
      notes.accept("Column " + name + " is not in the file, and is left as it is.");
    }
  }

  /** Surveys every column afresh, and returns the number of records. */
  private long survey(Map<String, ColumnSurvey> surveys) {
    for (String name : names) {
      DataType type = target.types().getOrDefault(name, options.types().get(name));
      ColumnPolicy policy = target.encrypted().get(name);
      int scale =
          policy != null && policy.isSummable()
              ? policy.scale()
              : Objects.requireNonNullElse(options.scales().get(name), 0);
      surveys.put(name, new ColumnSurvey(name, type, scale, values));
    }
    return inputs.stream().mapToLong(input -> survey(input, surveys)).sum();
  }

  private long survey(InputFile input, Map<String, ColumnSurvey> surveys) {
    ColumnSurvey[] byField = input.names().stream().map(surveys::get).toArray(ColumnSurvey[]::new);
    long rows = 0;
    long good = 0;
    String firstProblem = "";
    try (Records records = input.file().rows()) {
      for (Fields row; (row = records.next()) != null; rows++) {
        if (row.problem() == null) {
          good++;
          for (int field = 0; field < byField.length; field++) {
            byField[field].add(row, field);
          }
        } else if (firstProblem.isEmpty()) {
          firstProblem = " (line %d: %s)".formatted(row.line(), row.problem());
        }
      }
    }
    if (good == 0 && target.table() == null && (rows > 0 || inputs.size() == 1)) {
      throw new BlindsumException(
          "%s has no rows to infer a table from%s. It was read as %s; --separator, --skip-lines and --columns change that"
              .formatted(input.file().source().name(), firstProblem, input.file().describe()));
    }
    return rows;
  }

  private LoadColumn column(String name, ColumnFormat spelling, LoadKey key) {
    ColumnPolicy policy =
        target.hasPolicy()
            ? target.encrypted().get(name)
            : NewPolicies.choose(name, spelling, key, options, notes);
    CqlIdentifier id = CqlIdentifier.fromInternal(name);
    return new LoadColumn(
        name,
        spelling,
        policy,
        policy == null
            ? null
            : CellFormat.of(policy.spec(options.keyspace(), options.table(), id)));
  }
}
