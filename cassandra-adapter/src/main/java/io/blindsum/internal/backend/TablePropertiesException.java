package io.blindsum.internal.backend;

import com.datastax.oss.driver.api.core.servererrors.ServerError;
import io.blindsum.core.BlindsumException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A guardrail has refused a statement for some of its table properties, or run it without them. */
public final class TablePropertiesException extends BlindsumException {
  private static final long serialVersionUID = 1L;
  private static final Pattern VIOLATION =
      Pattern.compile(
          "Guardrail table_properties violated: (?:(Ignoring) provided|Provided) values"
              + " \\[([\\w, ]+)] (?:as they )?are not (?:allowed|supported)");

  private static final String WAY_OUT =
      "Take it off that list, or use a superuser's role, which guardrails exempt";

  private final String reason;
  private final boolean concernsRecord;
  private final boolean ignored;

  private TablePropertiesException(String reason, boolean concernsRecord, boolean ignored) {
    super(reason + ". " + WAY_OUT);
    this.reason = reason;
    this.concernsRecord = concernsRecord;
    this.ignored = ignored;
  }

  /** Reads an error or a warning of the server's. Empty if it is about something else. */
  public static Optional<TablePropertiesException> in(@Nullable String message) {
    Matcher found = VIOLATION.matcher(String.valueOf(message));
    if (!found.find()) {
      return Optional.empty();
    }
    boolean ignored = found.group(1) != null;
    boolean comment = List.of(found.group(2).split(", ", -1)).contains("comment");
    String reason =
        "The cluster's guardrail table_properties_%s keeps this role from setting a table's %s%s"
            .formatted(
                ignored ? "ignored" : "disallowed",
                found.group(2),
                comment ? " (the comment holds the table's record)" : "");
    return Optional.of(new TablePropertiesException(reason, comment, ignored));
  }

  /** Whether this is how Cassandra 5.0 fails when it must ignore one of several properties. */
  public static boolean mayExplain(Throwable error) {
    return error instanceof ServerError
        && String.valueOf(error.getMessage()).contains("ConcurrentModificationException");
  }

  /** Adds the likely cause to such a failure of a statement that was given a record. */
  public static Throwable explain(Throwable error) {
    return error instanceof ServerError failure && mayExplain(failure)
        ? new ServerError(
            failure.getCoordinator(),
            failure.getMessage()
                + ". Cassandra fails so if its guardrail table_properties_ignored lists one of several options, such as the comment that holds the table's record. "
                + WAY_OUT)
        : error;
  }

  /** The message without its way out. */
  public String reason() {
    return reason;
  }

  /** Whether the comment is among the properties. */
  public boolean concernsRecord() {
    return concernsRecord;
  }

  /** Whether the rest of the statement took effect. */
  public boolean wereIgnored() {
    return ignored;
  }
}
