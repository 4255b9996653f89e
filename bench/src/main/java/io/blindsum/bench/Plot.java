package io.blindsum.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A plot of some of a suite's figures.
 *
 * @param name the file's name, after the suite's
 * @param pattern matches the whole names of the figures, without the suite's. Its group {@code x}
 *     is a figure's place, and its group {@code series}, which bars lack, is the colour.
 * @param labels words to show in place of a group's text
 */
public record Plot(
    Kind kind,
    String name,
    String title,
    String xAxis,
    String valueAxis,
    String pattern,
    Map<String, String> labels) {

  /** Bars have a linear axis that starts at zero. Dots and lines have a logarithmic one. */
  public enum Kind {
    BARS,
    DOTS,
    LINES
  }

  record Point(String series, String x, Figure figure) {}

  /** A bar for each figure. If some labels begin with "Blindsum", the other bars are grey. */
  public static Plot bars(String name, String title, String valueAxis, String pattern) {
    return new Plot(Kind.BARS, name, title, "", valueAxis, pattern, Map.of());
  }

  /** Series side by side, over places that have no order. */
  public static Plot dots(String name, String title, String valueAxis, String pattern) {
    return new Plot(Kind.DOTS, name, title, "", valueAxis, pattern, Map.of());
  }

  /** Series over whole numbers, in rising order. */
  public static Plot lines(
      String name, String title, String xAxis, String valueAxis, String pattern) {
    return new Plot(Kind.LINES, name, title, xAxis, valueAxis, pattern, Map.of());
  }

  public Plot labelled(Map<String, String> words) {
    return new Plot(kind, name, title, xAxis, valueAxis, pattern, words);
  }

  List<Point> pointsAmong(List<Figure> figures) {
    Pattern compiled = Pattern.compile(pattern);
    List<Point> points = new ArrayList<>();
    for (Figure figure : figures) {
      Matcher match = compiled.matcher(figure.name());
      if (match.matches() && (kind == Kind.BARS || figure.value().signum() > 0)) {
        String series = kind == Kind.BARS ? "" : label(match.group("series"));
        points.add(new Point(series, label(match.group("x")), figure));
      }
    }
    if (kind == Kind.LINES) {
      points.sort(Comparator.comparingLong(point -> Long.parseLong(point.x())));
    }
    return points;
  }

  private String label(String text) {
    return labels.getOrDefault(text, text);
  }
}
