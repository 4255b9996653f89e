<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent: its managed versions of SLF4J, JNA and Caffeine would replace Cassandra's own. -->
  <groupId>io.blindsum</groupId>
  <artifactId>blindsum-cassandra-classpath</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <description>Fetches the Cassandra server, and holds nothing but the list of its jars</description>

  <properties>
    <cassandra.version>5.0.9</cassandra.version>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <server.copy.phase>package</server.copy.phase>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.cassandra</groupId>
      <artifactId>cassandra-all</artifactId>
      <version>${cassandra.version}</version>
      <!-- Keeps the server off the classpath of everything that depends on this module. -->
      <optional>true</optional>
      <exclusions>
        <!-- A profiler for nodetool, whose POMs Maven reports as invalid. -->
        <exclusion>
          <groupId>org.gridkit.jvmtool</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>generate-resources</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.outputDirectory}/io/blindsum/cluster/cassandra.classpath</outputFile>
            </configuration>
          </execution>
          <execution>
            <id>jars-for-the-distribution</id>
            <phase>${server.copy.phase}</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${project.build.directory}/server</outputDirectory>
              <silent>true</silent>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
      <!-- There is nothing to format, but "mvn spotless:apply" visits every module. -->
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>2.46.1</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>launcher</id>
      <properties>
        <server.copy.phase>none</server.copy.phase>
      </properties>
      <build>
        <directory>${project.basedir}/target/launcher</directory>
      </build>
    </profile>
  </profiles>
</project>
