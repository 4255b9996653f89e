package io.blindsum.docs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Node;
import org.commonmark.parser.Parser;

/** A Markdown file of the checkout, named by its path from the root. */
record Page(String name, Node document) {
  /** The checkout. Tests run in their module's directory. */
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  static Page read(String name) {
    try {
      return new Page(name, Parser.builder().build().parse(Files.readString(ROOT.resolve(name))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The README, the changelog, the guide for contributors and everything under {@code docs}. */
  static List<Page> all() throws IOException {
    List<Page> pages =
        new ArrayList<>(List.of(read("README.md"), read("CHANGELOG.md"), read("CONTRIBUTING.md")));
    try (Stream<Path> files = Files.walk(ROOT.resolve("docs"))) {
      files
          .filter(file -> file.toString().endsWith(".md"))
          .sorted()
          .forEach(file -> pages.add(read(ROOT.relativize(file).toString())));
    }
    return pages;
  }

  /** The text of each fenced block in a language, in order. */
  List<String> blocks(String language) {
    return nodes(FencedCodeBlock.class).stream()
        .filter(block -> block.getInfo().equals(language))
        .map(FencedCodeBlock::getLiteral)
        .toList();
  }

  <T extends Node> List<T> nodes(Class<T> type) {
    return descendants(document, type);
  }

  static <T extends Node> List<T> descendants(Node parent, Class<T> type) {
    List<T> found = new ArrayList<>();
    for (Node child = parent.getFirstChild(); child != null; child = child.getNext()) {
      if (type.isInstance(child)) {
        found.add(type.cast(child));
      }
      found.addAll(descendants(child, type));
    }
    return found;
  }

  @Override
  public String toString() {
    return name;
  }
}
