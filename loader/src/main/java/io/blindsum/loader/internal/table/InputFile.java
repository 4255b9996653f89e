package io.blindsum.loader.internal.table;

import io.blindsum.loader.internal.read.TableFile;
import java.util.List;

/** A file, with the column that each field of its header stands for. */
public record InputFile(TableFile file, List<String> names) {}
