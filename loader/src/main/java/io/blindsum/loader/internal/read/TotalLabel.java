package io.blindsum.loader.internal.read;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How strongly a text says that its row holds totals, from the weakest to the strongest. */
enum TotalLabel {
  NONE,
  /** It starts or ends with a word for a total, as "North total" and "Total Recall" do. */
  POSSIBLE,
  /** It is just such a word, which may still be a name. */
  LIKELY,
  /** It is a term that nothing else is called, such as "Grand total". */
  CERTAIN;

  private static final int LONGEST = 80;
  private static final Pattern NOT_LETTERS = Pattern.compile("\\P{L}+");
  private static final Set<String> SUBTOTALS =
      words(
          "subtotal subtotals subtotale subtotaal eindtotaal zwischensumme teilsumme endsumme gesamtsumme gesamtergebnis delsumma totalsumma mezisoučet välisumma részösszeg подытог 小計 小计 総計 總計 总计 소계 총계");
  private static final Set<String> TOTALS =
      words(
          "total totals totale totali totaal totalt totaux totais totales summe gesamt insgesamt gesamtbetrag razem ogółem celkem součet spolu összesen yhteensä toplam ukupno skupaj kokku ialt итого итог всего разом всього σύνολο 合計 合计 합계 المجموع الإجمالي");

  /** These are also people's names or everyday words. */
  private static final Set<String> WEAK =
      words("sum suma summa soma somma somme ergebnis jumlah alt");

  private static final Set<String> QUALIFIERS =
      words("grand sub sous general général generale geral complessivo genel ara общий");
  private static final int[] HASHES =
      Stream.of(SUBTOTALS, TOTALS, WEAK)
          .flatMap(Set::stream)
          .mapToInt(String::hashCode)
          .sorted()
          .toArray();

  private static Set<String> words(String list) {
    return Set.of(list.split(" ", -1));
  }

  /** Runs on every field of a file, so nearly all must be ruled out without a new string. */
  static TotalLabel of(Fields record, int field) {
    char[] text = record.chars();
    int from = record.start(field);
    int to = record.end(field);
    if (to - from > LONGEST) {
      return NONE;
    }
    while (from < to && !Character.isLetter(text[from])) {
      from++;
    }
    while (to > from && !Character.isLetter(text[to - 1])) {
      to--;
    }
    int lastWord = to;
    while (lastWord > from && Character.isLetter(text[lastWord - 1])) {
      lastWord--;
    }
    boolean found =
        from < to
            && (mayBeTotal(text, from, to) || (lastWord > from && mayBeTotal(text, lastWord, to)));
    return found ? of(record.text(field), new String(text, from, to - from)) : NONE;
  }

  private static boolean mayBeTotal(char[] text, int from, int to) {
    int hash = 0;
    for (int i = from; i < to && Character.isLetter(text[i]); i++) {
      hash = 31 * hash + Character.toLowerCase(text[i]);
    }
    return Arrays.binarySearch(HASHES, hash) >= 0;
  }

  private static TotalLabel of(String whole, String letters) {
    List<String> words = List.of(NOT_LETTERS.split(letters.toLowerCase(Locale.ROOT), -1));
    List<String> rest = words.stream().filter(word -> !QUALIFIERS.contains(word)).toList();
    if (rest.size() == 1 && whole.chars().noneMatch(Character::isDigit)) {
      if (SUBTOTALS.contains(rest.get(0))) {
        return CERTAIN;
      } else if (TOTALS.contains(rest.get(0))) {
        return words.size() > 1 ? CERTAIN : LIKELY;
      }
    }
    return Stream.of(words.get(0), words.get(words.size() - 1))
            .anyMatch(
                word -> SUBTOTALS.contains(word) || TOTALS.contains(word) || WEAK.contains(word))
        ? POSSIBLE
        : NONE;
  }
}
