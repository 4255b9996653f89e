package io.blindsum.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.commonmark.node.Code;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.junit.jupiter.api.Test;

class LinksTest {
  @Test
  void should_lead_to_a_file_and_heading_that_exist() throws IOException {
    List<String> dangling = new ArrayList<>();
    int checked = 0;
    for (Page page : Page.all()) {
      List<String> targets = new ArrayList<>();
      page.nodes(Link.class).forEach(link -> targets.add(link.getDestination()));
      page.nodes(Image.class).forEach(image -> targets.add(image.getDestination()));
      for (String target : targets) {
        if (!target.matches("[a-z]+:.*")) {
          checked++;
          if (!resolves(page, URI.create(target))) {
            dangling.add(page + ": " + target);
          }
        }
      }
    }

    assertThat(checked).isPositive();
    assertThat(dangling).isEmpty();
  }

  private static boolean resolves(Page page, URI target) {
    Path file = Page.ROOT.resolve(page.name());
    if (!target.getPath().isEmpty()) {
      file = file.resolveSibling(target.getPath()).normalize();
    }
    if (!file.startsWith(Page.ROOT) || !Files.exists(file)) {
      return false;
    }
    return target.getFragment() == null
        || anchors(Page.read(Page.ROOT.relativize(file).toString())).contains(target.getFragment());
  }

  /** Names each heading as GitHub does. */
  private static Set<String> anchors(Page page) {
    Set<String> anchors = new HashSet<>();
    for (Heading heading : page.nodes(Heading.class)) {
      StringBuilder title = new StringBuilder();
      for (Node node : Page.descendants(heading, Node.class)) {
        if (node instanceof Text text) {
          title.append(text.getLiteral());
        } else if (node instanceof Code code) {
          title.append(code.getLiteral());
        }
      }
      String words = title.toString().toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N} _-]", "");
      String anchor = words.replace(' ', '-');
      String unique = anchor;
      for (int repeat = 1; !anchors.add(unique); repeat++) {
        unique = anchor + "-" + repeat;
      }
    }
    return anchors;
  }
}
