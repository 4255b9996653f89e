package io.blindsum.core.internal.crac;

/** Stands in for {@code jdk.crac.RestoreException}, which {@code org.crac} looks up by name. */
@SuppressWarnings("serial")
public final class RestoreException extends Exception {}
