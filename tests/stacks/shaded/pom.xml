<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.example</groupId>
    <artifactId>stacks</artifactId>
    <version>1</version>
  </parent>

  <artifactId>shaded</artifactId>
  <description>The shaded driver, with the loader</description>

  <properties>
    <program>LoadedPayroll</program>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.cassandra</groupId>
      <artifactId>java-driver-core-shaded</artifactId>
      <version>4.19.3</version>
    </dependency>
  </dependencies>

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
          <artifactId>blindsum-loader</artifactId>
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
