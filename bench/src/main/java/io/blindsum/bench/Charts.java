package io.blindsum.bench;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Paint;
import java.awt.geom.Ellipse2D;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.annotations.CategoryTextAnnotation;
import org.jfree.chart.axis.Axis;
import org.jfree.chart.axis.AxisLocation;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.renderer.category.StatisticalBarRenderer;
import org.jfree.chart.renderer.category.StatisticalLineAndShapeRenderer;
import org.jfree.chart.title.TextTitle;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.statistics.DefaultStatisticalCategoryDataset;

/** Draws plots as PNG files, with whiskers for the confidence intervals. It needs no display. */
final class Charts {
  static final int WIDTH = 860;

  private static final int PIXELS_PER_POINT = 2;
  private static final Font TEXT = new Font(Font.SANS_SERIF, Font.PLAIN, 12);
  private static final Color INK = new Color(0x222222);
  private static final Color GREY = new Color(0xa8adb3);

  /** Okabe and Ito's colours, which colour-blind readers can tell apart, and two more. */
  private static final int[] COLOURS = {
    0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0xcc79a7, 0x56b4e9, 0x000000, 0x999999, 0x882255
  };

  private Charts() {}

  static void draw(Plot plot, List<Plot.Point> points, Path file) throws IOException {
    DefaultStatisticalCategoryDataset data = new DefaultStatisticalCategoryDataset();
    for (Plot.Point point : points) {
      data.add(point.figure().value(), point.figure().margin(), point.series(), point.x());
    }
    boolean bars = plot.kind() == Plot.Kind.BARS;
    CategoryPlot area = bars ? bars(points) : marks(plot, points, data.getRowCount());
    area.setDataset(data);
    area.setOutlineVisible(false);
    area.setRangeGridlinePaint(new Color(0xe2e4e7));
    area.setRangeGridlineStroke(new BasicStroke(1));
    label(area.getDomainAxis(), plot.xAxis());
    label(area.getRangeAxis(), plot.valueAxis());

    JFreeChart chart = new JFreeChart(null, TEXT, area, !bars);
    chart.setTitle(new TextTitle(plot.title(), TEXT.deriveFont(Font.BOLD, 15)));
    chart.setBackgroundPaint(Color.WHITE);
    chart.setPadding(new RectangleInsets(8, 8, 8, 16));
    if (!bars) {
      chart.getLegend().setItemFont(TEXT);
      chart.getLegend().setPosition(RectangleEdge.RIGHT);
    }
    int height = bars ? 100 + 34 * data.getColumnCount() : 380;
    try (OutputStream out = Files.newOutputStream(file)) {
      ChartUtils.writeScaledChartAsPNG(
          out, chart, WIDTH, height, PIXELS_PER_POINT, PIXELS_PER_POINT);
    }
  }

  private static CategoryPlot bars(List<Plot.Point> points) {
    boolean anyOurs = points.stream().anyMatch(Charts::isOurs);
    StatisticalBarRenderer renderer =
        new StatisticalBarRenderer() {
          @Override
          public Paint getItemPaint(int row, int column) {
            return anyOurs && !isOurs(points.get(column)) ? GREY : new Color(COLOURS[0]);
          }
        };
    renderer.setErrorIndicatorPaint(INK);
    NumberAxis values = new NumberAxis();
    values.setNumberFormatOverride(numbers());
    CategoryAxis places = new CategoryAxis();
    places.setMaximumCategoryLabelWidthRatio(0.45f);
    places.setCategoryMargin(0.3);
    CategoryPlot area = new CategoryPlot(null, places, values, renderer);
    area.setOrientation(PlotOrientation.HORIZONTAL);
    area.setRangeAxisLocation(AxisLocation.BOTTOM_OR_RIGHT);
    double longest = Double.MIN_NORMAL;
    for (Plot.Point point : points) {
      BigDecimal margin = point.figure().margin();
      double end =
          point.figure().value().doubleValue() + (margin == null ? 0 : margin.doubleValue());
      longest = Math.max(longest, end);
      String text = numbers().format(point.figure().value().round(new MathContext(3)));
      CategoryTextAnnotation number = new CategoryTextAnnotation("  " + text, point.x(), end);
      number.setTextAnchor(TextAnchor.CENTER_LEFT);
      number.setFont(TEXT.deriveFont(Font.BOLD));
      area.addAnnotation(number);
    }
    values.setRange(0, 1.15 * longest);
    return area;
  }

  private static CategoryPlot marks(Plot plot, List<Plot.Point> points, int seriesCount) {
    boolean lines = plot.kind() == Plot.Kind.LINES;
    StatisticalLineAndShapeRenderer renderer = new StatisticalLineAndShapeRenderer(lines, true);
    renderer.setUseSeriesOffset(!lines);
    renderer.setItemMargin(0);
    for (int series = 0; series < seriesCount; series++) {
      renderer.setSeriesPaint(series, new Color(COLOURS[series % COLOURS.length]));
      renderer.setSeriesShape(series, new Ellipse2D.Double(-3.5, -3.5, 7, 7));
    }
    DoubleSummaryStatistics range =
        points.stream()
            .mapToDouble(point -> point.figure().value().doubleValue())
            .summaryStatistics();
    CategoryAxis places = new CategoryAxis();
    places.setMaximumCategoryLabelLines(2);
    places.setMaximumCategoryLabelWidthRatio(1.35f);
    places.setCategoryMargin(0.35);
    places.setLowerMargin(0.03);
    places.setUpperMargin(0.03);
    return new CategoryPlot(
        null, places, new DecadeAxis(range.getMin(), range.getMax(), numbers()), renderer);
  }

  private static boolean isOurs(Plot.Point point) {
    return point.x().startsWith("Blindsum");
  }

  private static void label(Axis axis, String text) {
    axis.setLabel(text);
    axis.setLabelFont(TEXT);
    axis.setLabelPaint(INK);
    axis.setTickLabelFont(axis instanceof CategoryAxis ? TEXT : TEXT.deriveFont(11f));
    axis.setTickLabelPaint(INK);
  }

  private static NumberFormat numbers() {
    return new DecimalFormat("#,##0.######", DecimalFormatSymbols.getInstance(Locale.ROOT));
  }
}
