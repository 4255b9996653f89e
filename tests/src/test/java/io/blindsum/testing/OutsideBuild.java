package io.blindsum.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Builds Maven projects outside the reactor, against this build's jars. It has a local repository
 * of its own, so that nothing is installed in the user's. That one is its only source of libraries
 * and plugins, so it uses no network.
 */
public final class OutsideBuild {
  private static final Path ROOT = Path.of("..");
  private static final String VERSION = System.getProperty("blindsum.version");
  private static final String SETTINGS =
      """
      <settings>
        <mirrors><mirror><id>users</id><mirrorOf>*</mirrorOf><url>%s</url></mirror></mirrors>
      </settings>
      """;

  private final Path repository;

  /** Makes a repository in an empty directory, with the libraries of these modules. */
  public OutsideBuild(Path repository, String... modules) throws IOException {
    this.repository = repository;
    Files.copy(ROOT.resolve("pom.xml"), installed("blindsum-parent", ".pom"));
    for (String module : modules) {
      String artifact = "blindsum-" + module;
      Path jar = installed(artifact, ".jar");
      Files.copy(ROOT.resolve(module).resolve("target").resolve(jar.getFileName()), jar);
      Files.copy(ROOT.resolve(module).resolve("pom.xml"), installed(artifact, ".pom"));
    }
  }

  /** Where {@code mvn install} would put a file. */
  private Path installed(String artifact, String extension) throws IOException {
    Path release = repository.resolve("io/blindsum").resolve(artifact).resolve(VERSION);
    return Files.createDirectories(release).resolve(artifact + "-" + VERSION + extension);
  }

  /** Compiles a project and its modules, each of which gets its class path as {@code libraries}. */
  public void compile(Path project) throws IOException, InterruptedException {
    Path users = Path.of(System.getProperty("blindsum.repository"));
    Path settings =
        Files.writeString(repository.resolve("settings.xml"), SETTINGS.formatted(users.toUri()));
    ProcessBuilder maven =
        new ProcessBuilder(
            "mvn",
            "-B",
            "-q",
            "--lax-checksums",
            "--settings=" + settings,
            "-Dmaven.repo.local=" + repository,
            "-Dblindsum.version=" + VERSION,
            "-Dmdep.outputFile=libraries",
            "org.apache.maven.plugins:maven-compiler-plugin:3.14.1:compile",
            "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath");
    maven.environment().merge("MAVEN_OPTS", " -XX:TieredStopAtLevel=1", String::concat);
    Commands.finish(maven.directory(project.toFile())).succeeded();
  }
}
