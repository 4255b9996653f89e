<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.example</groupId>
    <artifactId>stacks</artifactId>
    <version>1</version>
  </parent>

  <artifactId>oldest</artifactId>
  <description>The oldest driver with its Jackson, and the oldest BouncyCastle</description>

  <properties>
    <program>DropwizardPayroll</program>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.datastax.oss</groupId>
      <artifactId>java-driver-core</artifactId>
      <version>4.17.0</version>
    </dependency>
    <dependency>
      <groupId>com.datastax.oss</groupId>
      <artifactId>native-protocol</artifactId>
      <version>1.5.1</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <version>2.13.2</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>2.13.2.2</version>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcprov-jdk18on</artifactId>
      <version>1.73</version>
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
