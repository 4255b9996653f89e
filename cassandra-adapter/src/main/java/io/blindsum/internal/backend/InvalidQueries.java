package io.blindsum.internal.backend;

import java.util.Optional;

/** Says where encryption is behind a refusal of the server's. */
public final class InvalidQueries {
  private InvalidQueries() {}

  /** The server's message with the cause and a way out, or empty if there is nothing to add. */
  public static Optional<String> explain(String message) {
    return message.startsWith("Batch too large")
        ? Optional.of(
            message
                + ": encryption makes values larger, and a batch is never split. Put fewer"
                + " statements in it, or raise the server's batch_size_fail_threshold")
        : TablePropertiesException.in(message)
            .filter(TablePropertiesException::concernsRecord)
            .map(guardrail -> message + ". " + guardrail.getMessage());
  }
}
