<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.example</groupId>
    <artifactId>stacks</artifactId>
    <version>1</version>
  </parent>

  <artifactId>scylla-driver</artifactId>
  <description>ScyllaDB's fork of the driver</description>

  <properties>
    <program>Unsupported</program>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.scylladb</groupId>
      <artifactId>java-driver-core</artifactId>
      <version>4.18.0.2</version>
    </dependency>
  </dependencies>
</project>
