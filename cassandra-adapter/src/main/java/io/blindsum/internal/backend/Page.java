package io.blindsum.internal.backend;

import io.blindsum.internal.cql.ResultColumn;
import io.blindsum.internal.value.ByteRow;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of a result.
 *
 * @param pagingState where the next page starts, or null on the last
 * @param details the backend's account of the request, which the engine only hands on
 */
public record Page(
    List<ResultColumn> columns,
    List<ByteRow> rows,
    @Nullable ByteBuffer pagingState,
    List<String> warnings,
    Object details) {}
