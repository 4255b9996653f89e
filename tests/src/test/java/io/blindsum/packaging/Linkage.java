package io.blindsum.packaging;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.AccessTarget;
import com.tngtech.archunit.core.domain.AccessTarget.CodeUnitAccessTarget;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/**
 * Finds the calls from our jars to a member that the libraries beside them lack. The JVM would
 * report one only when a program reaches it.
 */
final class Linkage {
  /** The classes that are loaded only if their library is there. */
  private static final String OPTIONAL = ".*\\W(DropwizardGauges|MicrometerGauges)";

  private static final Map<Path, Set<Reference>> REFERENCES = new HashMap<>();

  private record Reference(String origin, String owner, String member) {}

  private Linkage() {}

  static Set<String> unresolved(List<Path> classpath) throws IOException {
    List<URL> urls = new ArrayList<>();
    Set<Reference> references = new HashSet<>();
    for (Path jar : classpath) {
      urls.add(jar.toUri().toURL());
      if (jar.getFileName().toString().startsWith("blindsum-")) {
        references.addAll(referencesOf(jar));
      }
    }
    Set<String> missing = new TreeSet<>();
    Map<Class<?>, Set<String>> members = new HashMap<>();
    try (URLClassLoader loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      for (Reference reference : references) {
        try {
          Class<?> owner = Class.forName(reference.owner(), false, loader);
          if (!members.computeIfAbsent(owner, Linkage::membersOf).contains(reference.member())) {
            missing.add(reference.toString());
          }
        } catch (ClassNotFoundException | NoClassDefFoundError absent) {
          if (!reference.origin().matches(OPTIONAL)) {
            missing.add(reference + ": " + absent);
          }
        }
      }
    }
    return missing;
  }

  private static Set<Reference> referencesOf(Path jar) throws IOException {
    if (!REFERENCES.containsKey(jar)) {
      ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
      Set<Reference> references = new HashSet<>();
      try (JarFile file = new JarFile(jar.toFile())) {
        for (JavaClass origin : new ClassFileImporter().importJar(file)) {
          for (JavaAccess<?> access : origin.getAccessesFromSelf()) {
            String owner = access.getTargetOwner().getName();
            if (!owner.matches("(\\[|javax?\\.|io\\.blindsum\\.).*")) {
              references.add(new Reference(origin.getName(), owner, describe(access.getTarget())));
            }
          }
        }
      }
      REFERENCES.put(jar, references);
    }
    return REFERENCES.get(jar);
  }

  private static String describe(AccessTarget target) {
    return target instanceof CodeUnitAccessTarget code
        ? code.getName()
            + code.getRawParameterTypes().stream().map(JavaClass::getName).toList()
            + code.getRawReturnType().getName()
        : target.getName();
  }

  private static Set<String> membersOf(Class<?> type) {
    Set<String> members = inheritableOf(type);
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      members.add("<init>" + names(constructor.getParameterTypes()) + "void");
    }
    return members;
  }

  private static Set<String> inheritableOf(Class<?> type) {
    Set<String> members = new HashSet<>();
    for (Method method : type.getDeclaredMethods()) {
      members.add(
          method.getName() + names(method.getParameterTypes()) + method.getReturnType().getName());
    }
    Stream.of(type.getFields()).map(Field::getName).forEach(members::add);
    Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
        .forEach(parent -> members.addAll(inheritableOf(parent)));
    return members;
  }

  private static List<String> names(Class<?>[] types) {
    return Stream.of(types).map(Class::getName).toList();
  }
}
