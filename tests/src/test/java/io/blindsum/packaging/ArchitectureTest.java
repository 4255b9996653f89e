package io.blindsum.packaging;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The rules of docs/architecture.md for classes. Those for artifacts are in the modules' POMs. */
class ArchitectureTest {
  /** Each module, and all the others whose classes it may use. */
  private static final Map<String, String> MAY_USE =
      Map.of(
          "core", "",
          "jni-seal", "core",
          "cassandra-adapter", "core",
          "loader", "core cassandra-adapter",
          "local-cluster", "",
          "cli", "core cassandra-adapter loader local-cluster",
          "private-query", "core jni-seal cassandra-adapter loader cli",
          "bench", "core jni-seal cassandra-adapter loader local-cluster cli private-query",
          "mpi-runner", "core cassandra-adapter loader cli bench");

  /** Programs, whose classes nobody compiles against. */
  private static final Set<String> WITHOUT_API = Set.of("bench", "mpi-runner");

  private static final Pattern MODULE = Pattern.compile(".*/([^/]+)/target/(classes|[^/]+jar!)/.*");

  private static JavaClasses classes;

  @BeforeAll
  static void readClasses() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    classes =
        new ClassFileImporter()
            .withImportOption(location -> location.matches(MODULE))
            .importPackages("io.blindsum");
  }

  @AfterAll
  static void forgetClasses() {
    classes = null;
  }

  @Test
  void should_find_the_modules() {
    assertThat(classes.stream().map(ArchitectureTest::module).distinct())
        .contains(
            "core", "jni-seal", "cassandra-adapter", "loader", "cli", "private-query", "bench")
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
  void should_show_no_internal_type_in_the_api() {
    Set<String> leaks = new TreeSet<>();
    for (JavaClass type : classes) {
      if (!isApi(type) || WITHOUT_API.contains(module(type))) {
        continue;
      }
      List<JavaType> declaration = new ArrayList<>(type.getInterfaces());
      type.getSuperclass().ifPresent(declaration::add);
      declaration.addAll(type.getTypeParameters());
      addLeaks(type.getName(), declaration, leaks);
      for (JavaMember member : type.getAllMembers()) {
        if (isVisible(member) && !member.getModifiers().contains(JavaModifier.SYNTHETIC)) {
          addLeaks(member.getFullName(), member.getAllInvolvedRawTypes(), leaks);
          if (member instanceof JavaCodeUnit code) {
            addLeaks(member.getFullName(), code.getExceptionTypes(), leaks);
          }
        }
      }
    }

    assertThat(leaks).isEmpty();
  }

  private static void addLeaks(String place, Collection<? extends JavaType> types, Set<String> to) {
    types.stream()
        .flatMap(type -> type.getAllInvolvedRawTypes().stream())
        .filter(ArchitectureTest::isInternal)
        .forEach(type -> to.add(place + " shows " + type.getName()));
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
