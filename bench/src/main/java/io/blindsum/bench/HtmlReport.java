package io.blindsum.bench;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;

/** One page with every plot, note and figure. It holds its images, so it can be sent alone. */
final class HtmlReport {
  private static final String HEAD =
      """
      <!DOCTYPE html>
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>Blindsum benchmarks</title>
      <style>
        body { font: 15px/1.5 sans-serif; color: #222; max-width: 900px; margin: 2em auto; padding: 0 1em }
        h2 { border-top: 1px solid #ccc; margin-top: 2em; padding-top: 1em }
        img { max-width: 100%; display: block; margin: 1em 0 }
        table { border-collapse: collapse }
        th, td { padding: 2px 12px; text-align: right; border-bottom: 1px solid #eee }
        th:first-child, td:first-child { text-align: left }
      </style>
      <h1>Blindsum benchmarks</h1>
      <p>Values are means. Whiskers and ± give 95% confidence intervals over the rounds of one run, and
      do not cover the differences between runs. A name ends in its unit.</p>
      """;

  private final ResultFolder results;
  private final StringBuilder page = new StringBuilder(HEAD);

  private HtmlReport(ResultFolder results) {
    this.results = results;
  }

  /** Draws the plots and writes the page into the results' folder, and returns the page's path. */
  static Path write(ResultFolder results, List<Suite> suites) throws IOException {
    System.setProperty("java.awt.headless", "true");
    HtmlReport report = new HtmlReport(results);
    List<Suite> measured = suites.stream().filter(report::hasResults).toList();
    report.contents(measured);
    for (Suite suite : measured) {
      report.section(suite);
    }
    return Files.writeString(results.folder().resolve("report.html"), report.page + "</html>\n");
  }

  private boolean hasResults(Suite suite) {
    return !results.figuresOf(suite.name()).isEmpty() || !results.notesOf(suite.name()).isEmpty();
  }

  private void contents(List<Suite> suites) {
    page.append("<ul>\n");
    for (Suite suite : suites) {
      line("<li><a href=\"#%s\">%1$s</a>: %s</li>", suite.name(), suite.description());
    }
    page.append("</ul>\n");
  }

  private void section(Suite suite) throws IOException {
    List<Figure> figures = results.figuresOf(suite.name());
    line("<h2 id=\"%s\">%1$s</h2><p>%s.</p><ul>", suite.name(), suite.description());
    results.notesOf(suite.name()).forEach(note -> line("<li>%s</li>", note));
    page.append("</ul>\n");
    Path plots = Files.createDirectories(results.folder().resolve("plots"));
    for (Plot plot : suite.plots()) {
      Path file = plots.resolve(suite.name() + "-" + plot.name() + ".png");
      Files.deleteIfExists(file);
      List<Plot.Point> points = plot.pointsAmong(figures);
      if (!points.isEmpty()) {
        image(plot, points, file);
      }
    }
    table(figures);
  }

  private void image(Plot plot, List<Plot.Point> points, Path file) throws IOException {
    try {
      Charts.draw(plot, points, file);
    } catch (LinkageError | InternalError e) {
      throw new IOException(
          "The figures are saved, but Java cannot draw text. Install fontconfig, fonts-dejavu-core"
              + " and libharfbuzz0b, then run 'blindsum bench --redraw'.",
          e);
    }
    line(
        "<img alt=\"%s\" width=\"%s\" src=\"data:image/png;base64,%s\">",
        plot.title(),
        String.valueOf(Charts.WIDTH),
        Base64.getEncoder().encodeToString(Files.readAllBytes(file)));
  }

  private void table(List<Figure> figures) {
    page.append("<details><summary>All figures</summary><table>\n");
    page.append("<tr><th>Name</th><th>Value</th><th>±</th><th>Samples</th></tr>\n");
    for (Figure figure : figures) {
      BigDecimal margin = figure.margin();
      line(
          "<tr><td>%s</td><td>%s</td><td>%s</td><td>%s</td></tr>",
          figure.fullName(),
          figure.value().toPlainString(),
          margin == null ? "" : margin.toPlainString(),
          String.valueOf(figure.samples()));
    }
    page.append("</table></details>\n");
  }

  /** Adds markup, with each of the texts escaped. */
  @SuppressWarnings("AnnotateFormatMethod") // That annotation is not on the classpath.
  private void line(String markup, String... texts) {
    Object[] escaped = new Object[texts.length];
    for (int i = 0; i < texts.length; i++) {
      escaped[i] = texts[i].replace("&", "&amp;").replace("<", "&lt;").replace("\"", "&quot;");
    }
    page.append(markup.formatted(escaped)).append('\n');
  }
}
