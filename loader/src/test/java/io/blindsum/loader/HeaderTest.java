package io.blindsum.loader;

import static io.blindsum.loader.Parsed.file;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which line names the columns. In these files, a slash stands for a line end. */
class HeaderTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "8 / 9",
        "1,Secret,2.5 / 2,Bo,3.5",
        "1|secret| / 2|b|",
        "Secret Name,$5200.50 / Bo Li,$6100.00",
        "Secret Name;5.200,50 € / Bo Li;10 €",
        "Secret Name,unknown,5 / Bo,7,6 / Cy,8,7",
        "Secret Name,7 Mar 2021 / Bo,8 Mar 2021",
        "Secret Name,a@example.org / Bo,b@example.org",
        "Secret Name,123-45-6789 / Bo,987-65-4321",
        "Secret Name,QX1234Z / Bo,AB9876C",
        "Secret Name,Sales / Bo,Legal / Cy,Sales",
        "Secret Name,12% / Bo,15%",
        "Secret Name,1999 / Bo,2001",
        "Secret Name,true / Bo,false",
        "Secret Name,5200.50",
        "Secret Name,5200.50 / Bo,"
      })
  void should_not_take_data_for_a_header(String lines) {
    assertThatThrownBy(() -> Parsed.of(file(lines)))
        .hasMessageContainingAll("line 1 looks like data", "--columns")
        .hasMessageNotContainingAny("Secret", "secret");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Report / \"\" / v", "Report / n/a / v", "<blank> / ```csv / v"})
  void should_not_take_a_title_for_the_name_of_a_single_column(String top) {
    String text = file(top + " / 5 / 7 / 20");

    assertThatThrownBy(() -> Parsed.of(text)).hasMessageContainingAll("line 3", "--skip-lines 2");
    assertThat(Parsed.of(text, new FileFormat().withSkipLines(2)).rows())
        .containsExactly("5", "7", "20");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          land,2019,2020 / fr,1,2 => land 2019 2020
          item,price,2021 / a,1,2 => item price 2021
          land,1/22/20,1/23/20 / fr,1,2 => land 1_22_20 1_23_20
          name,town / Ann,Oslo => name town
          q1,q2 / a1,b2 => q1 q2
          ,v / 0,5 / 1,6 => column_1 v
          Staff / <blank> / name,town / Ann,Oslo => name town
          Account;0001234 / Holder;A. B / <blank> / Day;Text;V / 17.03.2021;a;1 / 18.03.2021;b;2 / 19.03.2021;c;4 => day text v
          Account;0001234;; / ;;; / Day;Text;V;W / 17.03.2021;a;1;2 => day text v w
          colours / red / green / blue;black => colours
          """)
  void should_find_a_header_that_nothing_speaks_against(String lines, String names) {
    assertThat(Parsed.of(file(lines)).plan().inputs().get(0).names())
        .containsExactly(names.split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          Account;0001234 / Holder;A. B / Currency;EUR / <blank> / Day;Text;V / 17.03.2021;a;-5 => 4
          Holder;A. B / Bank;C. D / Town;E / Day;Text;V / 17.03.2021;a;-5 => 3
          Holder;A. B; / Bank;C. D; / ;; / Day;Text;V / 17.03.2021;a;-5 => 3
          Holder;A. B / <blank> / Text;V / a;-5 => 2
          Staff / name,town / Ann,Oslo => 1
          """)
  void should_stop_where_lines_above_the_table_may_be_data(String lines, int skip) {
    assertThatThrownBy(() -> Parsed.of(file(lines)))
        .hasMessageContaining("--skip-lines " + skip + " ");
    assertThat(Parsed.of(file(lines), new FileFormat().withSkipLines(skip)).rows()).hasSize(1);
  }

  @Test
  void should_not_split_one_column_and_skip_its_header() {
    String text = file("colours / red;green / blue;black / white;grey / pink");

    assertThatThrownBy(() -> Parsed.of(text)).hasMessageContainingAll("line 1", "--separator none");
    assertThat(Parsed.of(text, new FileFormat().withSeparator(FileFormat.NONE)).rows()).hasSize(4);
  }

  @Test
  void should_take_the_users_word_for_the_header() {
    assertThat(Parsed.of("8\n9\n", new FileFormat().withSkipLines(0)).schema())
        .isEqualTo("8 bigint");
    assertThat(Parsed.of("a \"title\nb\n9\n", new FileFormat().withSkipLines(1)).schema())
        .isEqualTo("b bigint");
  }
}
