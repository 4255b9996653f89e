package io.blindsum.bench;

import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.text.NumberFormat;
import java.util.ArrayList;
import java.util.List;
import org.jfree.chart.axis.AxisState;
import org.jfree.chart.axis.LogAxis;
import org.jfree.chart.axis.NumberTick;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.TextAnchor;

/** A vertical logarithmic axis with round numbers for ticks, which JFreeChart's own lacks. */
final class DecadeAxis extends LogAxis {
  private static final long serialVersionUID = 1;

  private final NumberFormat format;

  DecadeAxis(double least, double most, NumberFormat format) {
    this.format = format;
    setNumberFormatOverride(format);
    setRange(least / 2, most * 2);
  }

  @Override
  public List<NumberTick> refreshTicks(
      Graphics2D graphics, AxisState state, Rectangle2D area, RectangleEdge edge) {
    int[] steps = getUpperBound() / getLowerBound() > 3000 ? new int[] {1} : new int[] {1, 2, 5};
    List<NumberTick> ticks = new ArrayList<>();
    for (int power = (int) Math.floor(Math.log10(getLowerBound()));
        power <= Math.log10(getUpperBound());
        power++) {
      for (int step : steps) {
        double value = step * Math.pow(10, power);
        if (getRange().contains(value)) {
          ticks.add(
              new NumberTick(
                  value, format.format(value), TextAnchor.CENTER_RIGHT, TextAnchor.CENTER, 0));
        }
      }
    }
    return ticks;
  }

  /** A whisker that reaches zero has no logarithm, so it ends at the axis. */
  @Override
  public double valueToJava2D(double value, Rectangle2D area, RectangleEdge edge) {
    return super.valueToJava2D(getRange().constrain(value), area, edge);
  }
}
