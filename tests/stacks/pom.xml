<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!--
    Applications outside the reactor, each with other libraries beside Blindsum. StacksIT builds and
    runs a copy of them. Without blindsum.version they have only those other libraries, which the
    build of the tests fetches in advance.
  -->
  <groupId>org.example</groupId>
  <artifactId>stacks</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <modules>
    <module>oldest</module>
    <module>newest</module>
    <module>shaded</module>
    <module>spark</module>
    <module>micrometer</module>
    <module>micrometer-1.15</module>
    <module>no-metrics</module>
    <module>old-driver</module>
    <module>scylla-driver</module>
    <module>old-bouncycastle</module>
    <module>two-bouncycastles</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <build>
    <sourceDirectory>../src</sourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
        <configuration>
          <includes>
            <include>${program}.java</include>
          </includes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>blindsum</id>
      <activation>
        <property>
          <name>blindsum.version</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>io.blindsum</groupId>
          <artifactId>blindsum-cassandra-adapter</artifactId>
          <version>${blindsum.version}</version>
          <exclusions>
            <exclusion>
              <groupId>org.apache.cassandra</groupId>
              <artifactId>java-driver-core</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
