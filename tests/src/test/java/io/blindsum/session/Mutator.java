package io.blindsum.session;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;

/** Seeded slips in a statement: words and signs dropped, doubled, swapped and put in. */
final class Mutator {
  private static final Pattern PIECE = Pattern.compile("'[^']*'|\\w+|\\s+|.");
  private static final List<String> TROUBLE =
      List.of("'", "\"", "$$", "/*", "*/", "--", "//", "\n", "\r", ";", "(", ")", "-", ".", "\0");

  private final Random random;
  private final List<String> vocabulary;

  Mutator(Random random, List<String> statements) {
    this.random = random;
    this.vocabulary = statements.stream().flatMap(cql -> pieces(cql).stream()).distinct().toList();
  }

  String mutate(String cql) {
    List<String> pieces = new ArrayList<>(pieces(cql));
    for (int slips = 1 + random.nextInt(2); slips > 0; slips--) {
      int place = random.nextInt(pieces.size());
      String word = vocabulary.get(random.nextInt(vocabulary.size()));
      switch (random.nextInt(7)) {
        case 0 -> pieces.remove(place);
        case 1 -> pieces.add(place, pieces.get(place));
        case 2 -> Collections.swap(pieces, place, random.nextInt(pieces.size()));
        case 3 -> pieces.set(place, word);
        case 4 -> pieces.add(place, " " + word + " ");
        case 5 -> pieces.add(place, TROUBLE.get(random.nextInt(TROUBLE.size())));
        default -> pieces.add(place, random.nextBoolean() ? "/* ' */" : "-- '\n");
      }
    }
    return String.join("", pieces);
  }

  private static List<String> pieces(String cql) {
    return PIECE.matcher(cql).results().map(match -> match.group()).toList();
  }
}
