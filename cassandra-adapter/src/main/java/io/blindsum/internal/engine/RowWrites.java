package io.blindsum.internal.engine;

import io.blindsum.internal.codec.RowCodec;
import io.blindsum.internal.cql.Span;
import io.blindsum.internal.plan.KeyCandidates;
import io.blindsum.internal.plan.Parameter;
import io.blindsum.internal.plan.Refusal;
import io.blindsum.internal.plan.Template;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A write whose key has {@link KeyCandidates}, as one write for each row. A batch that came as text
 * stays one statement, whose text repeats each write for its rows. Immutable.
 */
final class RowWrites {
  /** The protocol counts a batch's statements, and a statement's values, in 16 bits. */
  static final int MOST_ROWS = 0xffff;

  /** All rows are sealed before any is sent, so that a refusal leaves nothing half done. */
  private static final int MOST_MEGABYTES = 128;

  private final Template template;
  private final Arguments arguments;
  private final List<RepeatedWrite> writes = new ArrayList<>();

  /** One statement, and the candidates of each of its relations, the partition key's first. */
  private record RepeatedWrite(
      Template.Stretch stretch,
      Map<KeyCandidates, List<ByteRow>> candidates,
      int partitions,
      int rows) {}

  RowWrites(Template template, Arguments arguments) {
    this.template = template;
    this.arguments = arguments;
    long values = 0;
    for (Template.Stretch stretch :
        isBatch()
            ? template.statements()
            : List.of(new Template.Stretch(new Span(0, 0), 0, template.parameters().size()))) {
      RepeatedWrite write = repeat(stretch);
      writes.add(write);
      values += (long) (write.rows() - 1) * (stretch.endParameter() - stretch.firstParameter());
    }
    if (isBatch() && template.parameters().size() + values > MOST_ROWS) {
      throw new Refusal(
          "With a write for each row that IN names, this batch has more than "
              + MOST_ROWS
              + " values. Split it");
    }
  }

  private boolean isBatch() {
    return !template.statements().isEmpty();
  }

  private RepeatedWrite repeat(Template.Stretch stretch) {
    Map<KeyCandidates, List<ByteRow>> candidates = new LinkedHashMap<>();
    template.parameters().subList(stretch.firstParameter(), stretch.endParameter()).stream()
        .filter(Parameter.Candidate.class::isInstance)
        .map(parameter -> ((Parameter.Candidate) parameter).among())
        .sorted(Comparator.comparing(among -> !among.partition()))
        .forEach(among -> candidates.computeIfAbsent(among, arguments::candidates));
    long partitions = 1;
    long rows = 1;
    for (Map.Entry<KeyCandidates, List<ByteRow>> relation : candidates.entrySet()) {
      rows = Math.min(rows * relation.getValue().size(), MOST_ROWS + 1);
      partitions = relation.getKey().partition() ? rows : partitions;
    }
    if (rows > MOST_ROWS) {
      throw new Refusal(
          "IN on %s names more than %d rows, each of which needs a write of its own. Split the statement"
              .formatted(candidates.keySet().iterator().next().label(), MOST_ROWS));
    }
    return new RepeatedWrite(stretch, candidates, (int) partitions, (int) rows);
  }

  /** The text that each row's values are for. */
  String text() {
    StringBuilder text = new StringBuilder();
    int position = 0;
    for (RepeatedWrite write : writes) {
      Span span = write.stretch().span();
      text.append(template.text(), position, span.start());
      text.append(
          String.join(
              " ",
              Collections.nCopies(
                  isBatch() ? write.rows() : 1,
                  template.text().substring(span.start(), span.end()))));
      position = span.end();
    }
    return text.append(template.text(), position, template.text().length()).toString();
  }

  /** The values to send with the text, by partition. */
  List<List<ByteRow>> seal(RowCodec codec, List<@Nullable ByteBuffer> expected) {
    ByteRow plain = arguments.evaluate(template, expected);
    if (!isBatch()) {
      RepeatedWrite write = writes.get(0);
      List<ByteRow> rows = seal(write, plain, codec);
      int each = write.rows() == 0 ? 0 : write.rows() / write.partitions();
      return IntStream.range(0, each == 0 ? 0 : write.partitions())
          .mapToObj(i -> rows.subList(i * each, (i + 1) * each))
          .toList();
    }
    // Only the batch's own timestamp can come before its statements, and nothing after them.
    List<@Nullable ByteBuffer> values =
        new ArrayList<>(plain.asList().subList(0, writes.get(0).stretch().firstParameter()));
    writes.forEach(write -> seal(write, plain, codec).forEach(row -> values.addAll(row.asList())));
    return List.of(List.of(ByteRow.copyOf(values)));
  }

  private List<ByteRow> seal(RepeatedWrite write, ByteRow plain, RowCodec codec) {
    int from = write.stretch().firstParameter();
    int to = write.stretch().endParameter();
    @Nullable ByteBuffer[] given = Arrays.copyOfRange(plain.array(), from, to);
    List<ByteRow> rows = new ArrayList<>();
    for (int row = 0; row < write.rows(); row++) {
      System.arraycopy(given, 0, plain.array(), from, given.length);
      // The row's number has a digit for each relation, of which the first is the highest.
      int weight = write.rows();
      for (Map.Entry<KeyCandidates, List<ByteRow>> relation : write.candidates().entrySet()) {
        List<ByteRow> choices = relation.getValue();
        weight /= choices.size();
        choose(
            relation.getKey(), choices.get(row / weight % choices.size()), plain, write.stretch());
      }
      rows.add(new ByteRow(Arrays.copyOfRange(codec.seal(plain, from, to).array(), from, to)));
      if (row == 0) {
        requireRoom(write, rows.get(0));
      }
    }
    return rows;
  }

  private static void requireRoom(RepeatedWrite write, ByteRow first) {
    long bytes =
        first.asList().stream().filter(Objects::nonNull).mapToLong(ByteBuffer::remaining).sum();
    if (write.rows() > 1 && bytes * write.rows() > (long) MOST_MEGABYTES << 20) {
      throw new Refusal(
          "With cells of its own for each row that IN names, this write takes more than "
              + MOST_MEGABYTES
              + " MiB. Split it");
    }
  }

  @SuppressWarnings("ReferenceEquality") // Comparing whole lists for each row would be quadratic.
  private void choose(
      KeyCandidates among, ByteRow choice, ByteRow values, Template.Stretch stretch) {
    for (int i = stretch.firstParameter(); i < stretch.endParameter(); i++) {
      if (template.parameters().get(i) instanceof Parameter.Candidate part
          && part.among() == among) {
        values.set(i, choice.get(part.part()));
      }
    }
  }
}
