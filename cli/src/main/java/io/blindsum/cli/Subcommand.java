package io.blindsum.cli;

import java.util.concurrent.Callable;

/**
 * A command of {@code blindsum}: a public class with picocli's {@code @Command}, listed in {@code
 * META-INF/services/io.blindsum.cli.Subcommand}. Each run gets a new instance.
 *
 * <p>{@link #call} returns an {@link ExitStatus}. To fail with a message, throw a {@link
 * io.blindsum.core.BlindsumException}; for wrong usage, {@link Streams#usageError}. Every command
 * gets {@code --help}, and gives an example in its {@code footer}.
 */
public interface Subcommand extends Callable<Integer> {}
