<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.blindsum</groupId>
    <artifactId>blindsum-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>blindsum-loader</artifactId>
  <description>CSV in and out: detection, inference and checkpoints</description>

  <dependencies>
    <dependency>
      <groupId>io.blindsum</groupId>
      <artifactId>blindsum-cassandra-adapter</artifactId>
    </dependency>
    <dependency>
      <groupId>de.siegmar</groupId>
      <artifactId>fastcsv</artifactId>
      <version>4.1.0</version>
    </dependency>
  </dependencies>
</project>
