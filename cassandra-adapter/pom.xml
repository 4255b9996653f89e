<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.blindsum</groupId>
    <artifactId>blindsum-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>blindsum-cassandra-adapter</artifactId>
  <description>The policy, statement rewriting and the encrypting session</description>

  <dependencies>
    <dependency>
      <groupId>io.blindsum</groupId>
      <artifactId>blindsum-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.cassandra</groupId>
      <artifactId>java-driver-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.antlr</groupId>
      <artifactId>antlr4-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.failsafe</groupId>
      <artifactId>failsafe</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.obermuhlner</groupId>
      <artifactId>big-math</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.antlr</groupId>
        <artifactId>antlr4-maven-plugin</artifactId>
        <version>${antlr.version}</version>
        <configuration>
          <listener>false</listener>
          <treatWarningsAsErrors>true</treatWarningsAsErrors>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>antlr4</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <configuration>
          <rules>
            <bannedDependencies>
              <excludes combine.children="append">
                <exclude>*</exclude>
              </excludes>
              <includes combine.children="append">
                <include>io.blindsum:blindsum-core</include>
                <include>org.bouncycastle:bcprov-jdk18on</include>
                <include>net.java.dev.jna:jna</include>
                <include>org.crac:crac</include>
                <include>org.antlr:antlr4-runtime</include>
                <include>com.github.ben-manes.caffeine:caffeine</include>
                <include>dev.failsafe:failsafe</include>
                <include>ch.obermuhlner:big-math</include>
                <include>com.google.errorprone:error_prone_annotations</include>
                <!-- The driver, and what it brings. -->
                <include>org.apache.cassandra:java-driver-core</include>
                <include>org.apache.cassandra:java-driver-guava-shaded</include>
                <include>com.datastax.oss:native-protocol</include>
                <include>com.fasterxml.jackson.core</include>
                <include>com.github.jnr</include>
                <include>com.typesafe:config</include>
                <include>io.dropwizard.metrics:metrics-core</include>
                <include>io.netty</include>
                <include>org.hdrhistogram</include>
                <include>org.ow2.asm</include>
                <include>org.reactivestreams</include>
                <include>org.slf4j:slf4j-api</include>
              </includes>
            </bannedDependencies>
          </rules>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
