package io.blindsum.core.internal.crac;

/** Stands in for {@code jdk.crac.CheckpointException}, which {@code org.crac} looks up by name. */
@SuppressWarnings("serial")
public final class CheckpointException extends Exception {}
