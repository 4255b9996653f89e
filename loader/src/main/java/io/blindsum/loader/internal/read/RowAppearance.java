package io.blindsum.loader.internal.read;

import java.util.List;

/**
 * How a row differs from a row of data, apart from its numbers.
 *
 * @param label the strongest label in any field
 * @param blankLabels a bit for each of the first columns of labels that is blank here
 * @param labelStandsAlone whether the label is where others have an id or a date, or is beside
 *     nothing but blank labels
 */
record RowAppearance(TotalLabel label, int blankLabels, boolean labelStandsAlone) {
  /** Only so many columns are told apart, which bounds the number of looks. */
  private static final int LABEL_COLUMNS = 10;

  /** Columns of labels are those that hold no numbers, and the first, which may hold ids. */
  static RowAppearance of(Fields record, List<FieldKind> kinds) {
    TotalLabel label = TotalLabel.NONE;
    int labelField = 0;
    int blanks = 0;
    int labelColumns = 0;
    int filled = 0;
    for (int field = 0; field < kinds.size(); field++) {
      FieldKind kind = kinds.get(field);
      TotalLabel own = TotalLabel.of(record, field);
      if (own.compareTo(label) > 0) {
        label = own;
        labelField = field;
      }
      if (kind != FieldKind.BLANK && (kind != FieldKind.NUMBER || field == 0)) {
        boolean blank = record.isBlank(field);
        blanks |= blank ? 1 << Math.min(labelColumns, LABEL_COLUMNS) : 0;
        filled += blank || own != TotalLabel.NONE ? 0 : 1;
        labelColumns++;
      }
    }
    if (label == TotalLabel.NONE) {
      return new RowAppearance(label, blanks, false);
    }
    return new RowAppearance(
        label, 0, kinds.get(labelField).isValue() || (blanks != 0 && filled == 0));
  }

  boolean standsOut() {
    return label != TotalLabel.NONE || blankLabels != 0;
  }

  /** Whether its label is just a word for a total. */
  boolean isCalledTotal() {
    return label.compareTo(TotalLabel.LIKELY) >= 0;
  }
}
