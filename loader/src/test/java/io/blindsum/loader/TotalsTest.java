package io.blindsum.loader;

import static io.blindsum.loader.Parsed.file;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows of totals. In these files a slash stands for a line end, and the data sums to 350. */
class TotalsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "item,v / a,100 / b,200 / Subtotal,300 / c,50 / Subtotal,50 / Grand total,350",
        "item,v / Total,350 / a,100 / b,200 / c,50",
        "item,v / TOTAL:,350 / North total,300 / a,100 / b,200 / South total,50 / c,50",
        "item,v / a,100 / b,200 / Total North,300 / c,50 / Total South,50 / ** Total **,350",
        "item;v / a;100,25 / b;199,75 / Zwischensumme;300,00 / c;50 / Summe;350,00",
        "item,v / a,100 / b,250 / Итого,350",
        "item,v / a,100 / b,250 / 合計,350",
        "item,v / a,100 / b,250 / Total général,999",
        "item,v / a,100 / b,250 / Suma,350 / Source: the ledger,",
        "item,v / a,$100.00 / b,$250.00 / Total (2 items),$350.00",
        "item,v / a,116.67 / b,116.67 / c,116.66 / Total,350.01",
        "id,v / 1,100 / 2,250 / Total,999",
        "day,item,v / 2021-03-07,a,100 / 2021-03-08,b,250 / ,Total,999",
        "region,item,v / N,a,100 / ,b,200 / N Total,,300 / S,c,25 / ,d,25 / S Total,,50",
        "item,rate,v / a,5,100 / b,7,250 / Total,6,350"
      })
  void should_reject_totals(String lines) {
    Parsed parsed = Parsed.of(file(lines));

    assertThat(parsed.sum()).isEqualByComparingTo("350");
    assertThat(parsed.schema()).doesNotContain("id text");
    assertThat(parsed.rejects())
        .isNotEmpty()
        .allMatch(reason -> reason.contains("--keep-all-rows"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          item,v / a,100 / b,200 / c,50 / ,350 => 5
          item,v / ,350 / a,100 / b,200 / c,50 => 2
          item,v / a,100 / b,200 / ,300 / c,20 / d,30 / ,50 / ,350 => 4
          item,v / ,350 / ,300 / a,100 / b,200 / ,50 / c,20 / d,30 => 2
          id,v / 1,100 / 2,250 / ,350 => 4
          region,item,v / N,a,100 / N,b,200 / N,,300 / S,c,50 / S,,50 => 4
          item,v / a,100 / ,7 / ,43 / b,200 / ,350 => 6
          item,v / a,100 / b,200 / Subtotal,300 / c,50 / ,350 => 6
          v / 100 / 200 / 50 / 350 => 5
          n,v / 1,100 / 2,200 / 4,50 / 7,350 => 5
          firm,v / a,100 / Total,1 / b,250 => 3
          """)
  void should_stop_at_rows_that_may_be_totals(String lines, int line) {
    String text = file(lines);

    assertThatThrownBy(() -> Parsed.of(text))
        .hasMessageContainingAll("line " + line + " ", "--skip-totals", "--keep-all-rows");
    assertThat(Parsed.of(text, new FileFormat().withSkipTotals(true)).sum())
        .isEqualByComparingTo("350");
    assertThat(Parsed.of(text, new FileFormat().withKeepAllRows(true)).rejects()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "item,v / a,50 / b,125 / c,175",
        "item,v / a,50 / b,50 / c,75 / d,175",
        "id,v / 1,50 / 2,50 / 3,75 / 4,175",
        "v / 50 / 125 / 175",
        "item,v / a,100 / ,200 / b,50",
        "item,v / a,175 / ,175",
        "film,v / Alien,100 / Heat,200 / Total Recall,50",
        "test,v / Total protein,100 / Iron,100 / Total protein,100 / Total iron,50",
        "name,v / Ann,100 / Suma,250",
        "item,v / Totally,175 / Summer,175"
      })
  void should_load_data_that_merely_resembles_totals(String lines) {
    Parsed parsed = Parsed.of(file(lines));

    assertThat(parsed.sum()).isEqualByComparingTo("350");
    assertThat(parsed.rejects()).isEmpty();
  }

  @Test
  void should_not_stop_at_small_numbers_that_add_up_by_chance() {
    Random random = new Random(15);
    StringBuilder text = new StringBuilder("note,v\n");
    for (int i = 0; i < 5000; i++) {
      text.append(random.nextInt(4) == 0 ? "" : "x")
          .append(',')
          .append(random.nextInt(6))
          .append('\n');
    }

    assertThat(Parsed.of(text.toString()).rows()).hasSize(5000);
  }

  @Test
  void should_find_a_total_above_hundreds_of_groups() {
    String text = "item,v\nTotal of all,900\n" + "a,1\nb,2\nTotal of group,3\n".repeat(300);

    assertThat(Parsed.of(text).sum()).isEqualByComparingTo("900");
  }
}
