package io.blindsum.privatequery;

import io.blindsum.privatequery.route.Route;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class RandomQueryTest {
  @Test
  void should_agree_with_a_plain_database_on_100_random_queries() throws SQLException {
    RandomQueries random = new RandomQueries(20_240_607);
    Judge judge = random.table("mixed");

    for (int index = 0; index < 100; index++) {
      boolean published = index % 10 == 0;
      judge.check(random.query("mixed", published), published ? Route.PUBLISHED : Route.AUTO);
    }
  }
}
