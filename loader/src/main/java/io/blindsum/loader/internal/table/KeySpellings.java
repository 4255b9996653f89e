package io.blindsum.loader.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.blindsum.loader.internal.read.Fields;
import io.blindsum.loader.internal.read.Records;
import io.blindsum.loader.internal.value.Numeral;
import java.util.List;

/** Finds key columns in which different spellings, such as 250.1 and 250.10, are one number. */
record KeySpellings(List<InputFile> inputs, long rows) {
  boolean merge(String column, char decimalMark) {
    return RepeatFinder.anyPass(
        2 * rows,
        RepeatFinder.usualMemory(),
        finder -> inputs.stream().anyMatch(input -> merge(input, column, decimalMark, finder)));
  }

  private static boolean merge(
      InputFile input, String column, char decimalMark, RepeatFinder finder) {
    int field = input.names().indexOf(column);
    Numeral number = new Numeral();
    try (Records records = input.file().rows()) {
      for (Fields row; (row = records.next()) != null; ) {
        if (row.problem() == null
            && number.read(row.chars(), row.trimmedStart(field), row.trimmedEnd(field), decimalMark)
            && finder.add(
                    hash(number.toBigDecimal().stripTrailingZeros().toString()),
                    hash(row.trimmedText(field)))
                == RepeatFinder.Repeat.OTHER_VALUE) {
          return true;
        }
      }
    }
    return false;
  }

  private static long hash(String text) {
    return RepeatFinder.hash(0, UTF_8.encode(text));
  }
}
