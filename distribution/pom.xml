<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.blindsum</groupId>
    <artifactId>blindsum-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>blindsum-distribution</artifactId>
  <packaging>pom</packaging>
  <description>The archive that runs the blindsum command without Maven or the checkout</description>

  <dependencies>
    <dependency>
      <groupId>io.blindsum</groupId>
      <artifactId>blindsum-cli</artifactId>
    </dependency>
    <dependency>
      <groupId>io.blindsum</groupId>
      <artifactId>blindsum-key-services</artifactId>
    </dependency>
    <dependency>
      <groupId>io.blindsum</groupId>
      <artifactId>blindsum-private-query</artifactId>
    </dependency>
    <dependency>
      <groupId>io.blindsum</groupId>
      <artifactId>blindsum-proxy</artifactId>
    </dependency>
    <dependency>
      <groupId>io.blindsum</groupId>
      <artifactId>blindsum-bench</artifactId>
      <exclusions>
        <!-- javallier's, and unused: the command logs through java.util.logging. -->
        <exclusion>
          <groupId>ch.qos.logback</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.7.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>archive.xml</descriptor>
              </descriptors>
              <finalName>blindsum-${project.version}</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <tarLongFileMode>posix</tarLongFileMode>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>mpi</id>
      <dependencies>
        <dependency>
          <groupId>io.blindsum</groupId>
          <artifactId>blindsum-mpi-runner</artifactId>
          <version>${project.version}</version>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
