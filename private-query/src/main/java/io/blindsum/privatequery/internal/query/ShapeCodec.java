package io.blindsum.privatequery.internal.query;

import io.blindsum.privatequery.internal.table.ColumnKind;
import io.blindsum.privatequery.internal.table.TableInfo;
import io.blindsum.privatequery.internal.wire.MessageDecoder;
import io.blindsum.privatequery.internal.wire.MessageEncoder;
import io.blindsum.privatequery.internal.wire.Rejection;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Writes a shape, and reads one back with its size and its every column checked. */
public final class ShapeCodec {
  /** The limit for the nodes of the filter and the formulas together. */
  public static final int MOST_NODES = 2048;

  public static final int MOST_DEPTH = 64;
  public static final int MOST_MEASURES = 64;

  private enum Tag {
    FIELD,
    PRESENT,
    CONSTANT,
    OPERATION
  }

  private final MessageDecoder in;
  private final TableInfo table;
  private int nodes;
  private int leaves;

  private ShapeCodec(MessageDecoder in, TableInfo table) {
    this.in = in;
    this.table = table;
  }

  public static void write(QueryShape shape, MessageEncoder out) {
    write(shape.filter(), out);
    out.list(shape.groupBy(), out::integer).list(shape.measures(), measure -> write(measure, out));
  }

  public static QueryShape read(MessageDecoder in, TableInfo table) {
    ShapeCodec codec = new ShapeCodec(in, table);
    return new QueryShape(
        codec.filter(0),
        in.list(table.columns().size(), codec::column),
        in.list(MOST_MEASURES, () -> codec.formula(0)));
  }

  private static void write(Filter filter, MessageEncoder out) {
    if (filter instanceof Filter.Leaf leaf) {
      out.flag(true).integer(leaf.column()).choice(leaf.form());
    } else if (filter instanceof Filter.Junction junction) {
      out.flag(false).flag(junction.all()).list(junction.parts(), part -> write(part, out));
    }
  }

  private static void write(Formula formula, MessageEncoder out) {
    if (formula instanceof Formula.ColumnValue field) {
      out.choice(Tag.FIELD).integer(field.column());
    } else if (formula instanceof Formula.Present present) {
      out.choice(Tag.PRESENT).integer(present.column());
    } else if (formula instanceof Formula.Literal constant) {
      BigDecimal value = constant.value();
      out.choice(Tag.CONSTANT).bytes(value.unscaledValue().toByteArray()).integer(value.scale());
    } else if (formula instanceof Formula.Calculation operation) {
      out.choice(Tag.OPERATION).choice(operation.operator());
      write(operation.left(), out);
      write(operation.right(), out);
    }
  }

  private Filter filter(int depth) {
    count(depth);
    if (in.flag()) {
      return new Filter.Leaf(column(), in.choice(Filter.Form.class), leaves++);
    }
    Filter.Junction junction =
        new Filter.Junction(in.flag(), in.list(Integer.MAX_VALUE, () -> filter(depth + 1)));
    MessageDecoder.require(
        junction.parts().size() > 1 || (depth == 0 && junction.equals(Filter.EVERYTHING)),
        "an AND or an OR has fewer than two operands");
    return junction;
  }

  private Formula formula(int depth) {
    count(depth);
    return switch (in.choice(Tag.class)) {
      case FIELD -> field();
      case PRESENT -> new Formula.Present(column());
      case CONSTANT -> constant();
      case OPERATION ->
          new Formula.Calculation(
              in.choice(Formula.ArithmeticOperator.class), formula(depth + 1), formula(depth + 1));
    };
  }

  private Formula field() {
    int column = column();
    MessageDecoder.require(
        table.column(column).kind() == ColumnKind.NUMBER, "it sums what is not a number");
    return new Formula.ColumnValue(column);
  }

  private Formula constant() {
    byte[] unscaled = in.bytes(2 * Long.BYTES);
    MessageDecoder.require(unscaled.length > 0, "a constant is empty");
    return new Formula.Literal(
        new BigDecimal(new BigInteger(unscaled), in.integer(Formula.Literal.MOST_DIGITS)));
  }

  private int column() {
    return in.integer(table.columns().size() - 1);
  }

  private void count(int depth) {
    if (++nodes > MOST_NODES || depth > MOST_DEPTH) {
      throw new Rejection(
          Rejection.UNANSWERABLE,
          "The query is too large: it may have %d terms, nested %d deep."
              .formatted(MOST_NODES, MOST_DEPTH));
    }
  }
}
