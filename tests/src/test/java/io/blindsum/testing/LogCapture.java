package io.blindsum.testing;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** Collects all that the driver and Blindsum log, at every level, until it is closed. */
public final class LogCapture extends Handler implements AutoCloseable {
  private static final List<String> ROOTS = List.of("com.datastax", "io.blindsum");

  /** Also keeps the loggers alive, without which they would forget their settings. */
  private final Map<Logger, Optional<Level>> formerLevels = new HashMap<>();

  private final Queue<String> lines = new ConcurrentLinkedQueue<>();

  public LogCapture() {
    setFormatter(new SimpleFormatter());
    for (String name : ROOTS) {
      setLevel(name, Level.ALL);
      Logger.getLogger(name).setUseParentHandlers(false);
      Logger.getLogger(name).addHandler(this);
    }
  }

  public void setLevel(String name, Level level) {
    Logger logger = Logger.getLogger(name);
    formerLevels.putIfAbsent(logger, Optional.ofNullable(logger.getLevel()));
    logger.setLevel(level);
  }

  public static String stackTrace(Throwable error) {
    StringWriter text = new StringWriter();
    error.printStackTrace(new PrintWriter(text));
    return text.toString();
  }

  public String text() {
    return String.join("\n", lines);
  }

  @Override
  public void publish(LogRecord line) {
    lines.add(getFormatter().formatMessage(line));
    if (line.getThrown() != null) {
      lines.add(stackTrace(line.getThrown()));
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    formerLevels.forEach(
        (logger, level) -> {
          logger.removeHandler(this);
          logger.setUseParentHandlers(true);
          logger.setLevel(level.orElse(null));
        });
  }
}
