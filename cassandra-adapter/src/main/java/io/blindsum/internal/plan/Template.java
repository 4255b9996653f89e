package io.blindsum.internal.plan;

import java.util.List;

/** Text that is safe to send, and the source of each of its bind markers' values. */
public record Template(String text, List<Parameter> parameters) {}
