package io.blindsum.bench;

import io.blindsum.core.BlindsumException;
import io.blindsum.core.internal.DraftFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The figures and notes in a folder. Every change reaches the files at once, so a run that is cut
 * short loses nothing. Not thread-safe.
 */
final class ResultFolder {
  private static final String FIGURES = "figures.csv";
  private static final String NOTES = "notes.txt";

  private final Path folder;
  private final List<Figure> figures = new ArrayList<>();

  /** Each is a line that begins with its suite's name and a colon. */
  private final List<String> notes = new ArrayList<>();

  private ResultFolder(Path folder) {
    this.folder = folder;
  }

  /** Reads what earlier runs have left in the folder, which need not exist. */
  static ResultFolder in(Path folder) throws IOException {
    ResultFolder results = new ResultFolder(folder);
    results.notes.addAll(results.read(NOTES));
    for (String line : results.read(FIGURES)) {
      try {
        if (!line.equals(Figure.HEADER)) {
          results.figures.add(Figure.parse(line));
        }
      } catch (IllegalArgumentException e) {
        throw new BlindsumException(
            "%s has a line that is not %s: %s"
                .formatted(folder.resolve(FIGURES), Figure.HEADER, line),
            e);
      }
    }
    return results;
  }

  boolean isEmpty() {
    return figures.isEmpty() && notes.isEmpty();
  }

  void add(Figure figure) {
    figures.add(figure);
    save();
  }

  void addNote(String suite, String note) {
    notes.add(suite + ": " + note.replaceAll("\\R", " "));
    save();
  }

  /** Drops one suite's figures and notes. */
  void forget(String suite) {
    figures.removeIf(figure -> figure.suite().equals(suite));
    notes.removeIf(note -> note.startsWith(suite + ": "));
    save();
  }

  Path folder() {
    return folder;
  }

  List<Figure> figuresOf(String suite) {
    return figures.stream().filter(figure -> figure.suite().equals(suite)).toList();
  }

  List<String> notesOf(String suite) {
    String prefix = suite + ": ";
    return notes.stream()
        .filter(note -> note.startsWith(prefix))
        .map(note -> note.substring(prefix.length()))
        .toList();
  }

  private List<String> read(String name) throws IOException {
    Path file = folder.resolve(name);
    return Files.exists(file) ? Files.readAllLines(file) : List.of();
  }

  private void save() {
    replace(
        FIGURES,
        Stream.concat(Stream.of(Figure.HEADER), figures.stream().map(Figure::toLine)).toList());
    replace(NOTES, notes);
  }

  private void replace(String name, List<String> lines) {
    try (DraftFile draft = new DraftFile(Files.createDirectories(folder).resolve(name))) {
      Files.write(draft.path(), lines);
      draft.publish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
