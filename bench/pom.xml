<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.blindsum</groupId>
    <artifactId>blindsum-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>blindsum-bench</artifactId>
  <description>Micro-benchmarks and end-to-end benchmarks</description>

  <dependencies>
    <dependency>
      <groupId>io.blindsum</groupId>
      <artifactId>blindsum-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>io.blindsum</groupId>
      <artifactId>blindsum-private-query</artifactId>
    </dependency>
    <dependency>
      <groupId>io.blindsum</groupId>
      <artifactId>blindsum-jni-seal</artifactId>
    </dependency>
    <dependency>
      <groupId>com.n1analytics</groupId>
      <artifactId>javallier_2.10</artifactId>
      <exclusions>
        <!-- Its Jackson 2.7 would displace the one that the driver needs. -->
        <exclusion>
          <groupId>com.fasterxml.jackson.core</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-math3</artifactId>
      <version>3.6.1</version>
    </dependency>
    <dependency>
      <groupId>org.jfree</groupId>
      <artifactId>jfreechart</artifactId>
      <version>1.5.6</version>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.openjdk.jmh</groupId>
              <artifactId>jmh-generator-annprocess</artifactId>
              <version>${jmh.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
