package io.blindsum.privatequery.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.blindsum.privatequery.Answer;
import io.blindsum.privatequery.route.Route;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class AnswerFormatTest {
  @Test
  void should_quote_text_that_the_loader_would_take_for_null() throws IOException {
    List<Object> row = Arrays.asList(null, "", "NULL", "\\N", "NULLS");
    Answer answer =
        new Answer(List.of("a", "b", "c", "d", "e"), List.of(row), Route.CONTRACTION, 0, 0);
    StringWriter out = new StringWriter();

    AnswerFormat.CSV.print(answer, true, new PrintWriter(out));

    assertThat(out).hasToString("a,b,c,d,e\n,\"\",\"NULL\",\"\\N\",NULLS\n");
  }

  @Test
  void should_keep_a_spreadsheet_from_running_text() throws IOException {
    Answer answer =
        new Answer(List.of("=a", "b"), List.of(List.of("@x", -5L)), Route.CONTRACTION, 0, 0);
    StringWriter out = new StringWriter();

    AnswerFormat.CSV.print(answer, true, new PrintWriter(out));

    assertThat(out).hasToString("\"'=a\",b\n\"'@x\",-5\n");
  }
}
