package io.blindsum.cli.internal;

import java.util.logging.ConsoleHandler;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Shows Blindsum's own warnings as single lines. The driver's failures arrive as exceptions. */
public final class Logging {
  // A logger that nothing refers to is collected, and forgets its level.
  private static final Logger OWN = Logger.getLogger("io.blindsum");

  private Logging() {}

  public static boolean isDebug() {
    return "1".equals(System.getenv("BLINDSUM_DEBUG"));
  }

  public static void configure() {
    if (isDebug() || System.getProperty("java.util.logging.config.file") != null) {
      return;
    }
    LogManager.getLogManager().reset();
    Logger.getLogger("").setLevel(Level.OFF);
    Handler handler = new ConsoleHandler();
    handler.setFormatter(
        new Formatter() {
          @Override
          public String format(LogRecord record) {
            return "warning: " + formatMessage(record) + System.lineSeparator();
          }
        });
    OWN.setLevel(Level.WARNING);
    OWN.addHandler(handler);
  }
}
