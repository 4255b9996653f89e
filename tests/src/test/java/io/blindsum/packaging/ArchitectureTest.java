package io.blindsum.packaging;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleNameEndingWith;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import com.tngtech.archunit.core.importer.Locations;
import io.blindsum.core.internal.cell.ColumnCipher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The rules of docs/architecture.md for classes. Those for artifacts are in the modules' POMs. */
class ArchitectureTest {
  /** Each module, and all the others whose classes it may use. */
  private static final Map<String, String> MAY_USE =
      Map.ofEntries(
          Map.entry("core", ""),
          Map.entry("jni-seal", "core"),
          Map.entry("key-services", "core"),
          Map.entry("cassandra-adapter", "core"),
          Map.entry("loader", "core cassandra-adapter"),
          Map.entry("local-cluster", ""),
          Map.entry("cli", "core cassandra-adapter loader local-cluster"),
          Map.entry("private-query", "core jni-seal cassandra-adapter loader cli"),
          Map.entry("proxy", "core cassandra-adapter cli"),
          Map.entry("spark", "core cassandra-adapter"),
          Map.entry(
              "bench", "core jni-seal cassandra-adapter loader local-cluster cli private-query"),
          Map.entry("mpi-runner", "core cassandra-adapter loader cli bench"));

  private static final Pattern CODE = Pattern.compile("(?s)```java.*?```|`[^`\\n]+`");

  private static final Pattern MODULE = Pattern.compile(".*/([^/]+)/target/(classes|[^/]+jar!)/.*");

  private static JavaClasses classes;

  @BeforeAll
  static void readClasses() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    Set<Location> locations = new HashSet<>(Locations.ofPackage("io.blindsum"));
    locations.add(Location.of(Path.of("../spark/target/classes").toAbsolutePath().normalize()));
    classes =
        new ClassFileImporter()
            .withImportOption(location -> location.matches(MODULE))
            .withImportOption(location -> !location.contains("/shaded/"))
            .importLocations(locations);
  }

  @AfterAll
  static void forgetClasses() {
    classes = null;
  }

  @Test
  void should_find_the_modules() {
    assertThat(classes.stream().map(ArchitectureTest::module).distinct())
        .contains(
            "core",
            "jni-seal",
            "key-services",
            "cassandra-adapter",
            "loader",
            "cli",
            "private-query",
            "proxy",
            "spark",
            "bench")
        .isSubsetOf(MAY_USE.keySet());
  }

  @Test
  void should_use_other_modules_only_as_designed() {
    Set<String> breaches = new TreeSet<>();
    for (JavaClass origin : classes) {
      String module = module(origin);
      List<String> allowed = List.of((module + " " + MAY_USE.get(module)).split(" ", -1));
      for (Dependency dependency : origin.getDirectDependenciesFromSelf()) {
        JavaClass target = dependency.getTargetClass().getBaseComponentType();
        if (classes.contain(target.getName()) && !allowed.contains(module(target))) {
          breaches.add(origin.getName() + " uses " + target.getName());
        }
      }
    }

    assertThat(breaches).isEmpty();
  }

  @Test
  void should_run_private_queries_without_the_optional_command_line() {
    noClasses()
        .that()
        .resideInAPackage("io.blindsum.privatequery..")
        .and()
        .resideOutsideOfPackage("..internal.cli")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.blindsum",
            "io.blindsum.policy",
            "io.blindsum.internal..",
            "io.blindsum..cli..",
            "picocli..")
        .check(classes);
  }

  @Test
  void should_have_no_cycle_between_packages() {
    slices().matching("io.(**)").should().beFreeOfCycles().check(classes);
  }

  @Test
  void should_keep_the_drivers_statements_rows_and_results_out_of_the_engine() {
    noClasses()
        .that()
        .resideInAPackage("io.blindsum.internal..")
        .and()
        .resideOutsideOfPackage("io.blindsum.internal.driver..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(
                    "com.datastax..cql..", "com.datastax..session..", "io.blindsum.internal.driver")
                .or(simpleNameEndingWith("CqlSession"))
                .or(simpleNameEndingWith("PagingIterable")))
        .check(classes);
  }

  /** The adapter's jar has ANTLR in another package than the one that its classes compile with. */
  @Test
  void should_use_antlr_in_the_adapter_alone() {
    assertThat(
            classes.stream()
                .filter(
                    type ->
                        type.getDirectDependenciesFromSelf().stream()
                            .anyMatch(used -> used.getTargetClass().getName().contains(".antlr.")))
                .map(ArchitectureTest::module))
        .containsOnly("cassandra-adapter");
  }

  @Test
  void should_plan_without_a_backend() {
    noClasses()
        .that()
        .resideInAPackage("io.blindsum.internal.plan")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..backend", "..codec", "java.util.concurrent..")
        .check(classes);
  }

  @Test
  void should_seal_and_open_cells_in_the_row_codec_alone() {
    Set<String> callers = new TreeSet<>();
    for (JavaAccess<?> access : classes.get(ColumnCipher.class).getAccessesToSelf()) {
      if (access.getName().matches("seal|open")
          && !module(access.getOriginOwner()).matches("bench|mpi-runner")) {
        callers.add(access.getOriginOwner().getSimpleName());
      }
    }

    assertThat(callers).containsExactly("RowCodec");
  }

  /** A type's builder is always named with that type. */
  @Test
  void should_give_no_two_classes_one_name() {
    assertThat(
            classes.stream()
                .filter(type -> !type.getPackageName().endsWith(".grammar"))
                .map(JavaClass::getSimpleName))
        .filteredOn(name -> !List.of("", "package-info", "Builder").contains(name))
        .doesNotHaveDuplicates();
  }

  @Test
  void should_make_public_only_what_the_docs_show_or_such_a_type_needs() throws IOException {
    Set<String> shown = new HashSet<>();
    try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
      for (Path page : Stream.concat(docs, Stream.of(Path.of("../README.md"))).toList()) {
        if (page.toString().endsWith(".md") && !page.endsWith("architecture.md")) {
          CODE.matcher(Files.readString(page))
              .results()
              .forEach(code -> Collections.addAll(shown, code.group().split("\\W+")));
        }
      }
    }
    Set<JavaClass> unneeded =
        classes.stream()
            .filter(ArchitectureTest::isApi)
            .collect(Collectors.toCollection(HashSet::new));
    Deque<JavaClass> needed = new ArrayDeque<>();
    for (JavaClass type : unneeded) {
      // The service loader needs the command, which needs its package's own constructors.
      if (type.isTopLevelClass()
          && (shown.contains(type.getSimpleName())
              || type.getPackageName().endsWith(".insecure")
              || type.getSimpleName().equals("BenchCommand"))) {
        needed.add(type);
      }
    }

    while (!needed.isEmpty()) {
      JavaClass type = needed.pop();
      if (unneeded.remove(type)) {
        needed.addAll(signatureOf(type));
        unneeded.stream()
            .filter(inner -> inner.getEnclosingClass().equals(Optional.of(type)))
            .forEach(needed::add);
      }
    }

    assertThat(unneeded).map(JavaClass::getName).isEmpty();
  }

  @Test
  void should_show_no_internal_type_in_the_api() {
    Set<String> leaks = new TreeSet<>();
    for (JavaClass type : classes) {
      if (isApi(type)) {
        signatureOf(type).stream()
            .filter(ArchitectureTest::isInternal)
            .forEach(shown -> leaks.add(type.getName() + " shows " + shown.getName()));
      }
    }

    assertThat(leaks).isEmpty();
  }

  /** The types that a user of a class can see in its declaration and its members. */
  private static Set<JavaClass> signatureOf(JavaClass type) {
    List<JavaType> shown = new ArrayList<>(type.getInterfaces());
    type.getSuperclass().ifPresent(shown::add);
    shown.addAll(type.getTypeParameters());
    for (JavaMember member : type.getAllMembers()) {
      if (isVisible(member) && !member.getModifiers().contains(JavaModifier.SYNTHETIC)) {
        shown.addAll(member.getAllInvolvedRawTypes());
        if (member instanceof JavaCodeUnit code) {
          shown.addAll(code.getExceptionTypes());
        }
      }
    }
    return shown.stream()
        .flatMap(each -> each.getAllInvolvedRawTypes().stream())
        .collect(Collectors.toSet());
  }

  private static boolean isApi(JavaClass type) {
    return isVisible(type)
        && !isInternal(type)
        && type.getEnclosingClass().map(ArchitectureTest::isApi).orElse(true);
  }

  /** Ours or a library's. */
  private static boolean isInternal(JavaClass type) {
    return type.getPackageName().matches(".*\\.(internal|shaded)\\b.*");
  }

  private static boolean isVisible(HasModifiers element) {
    return element.getModifiers().contains(JavaModifier.PUBLIC)
        || element.getModifiers().contains(JavaModifier.PROTECTED);
  }

  private static String module(JavaClass type) {
    Matcher path = MODULE.matcher(type.getSource().orElseThrow().getUri().toString());
    assertThat(path.matches()).isTrue();
    return path.group(1);
  }
}
