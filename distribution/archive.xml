<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <files>
    <file>
      <source>${project.basedir}/bin/blindsum</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>${project.basedir}/../scripts/jvm.sh</source>
      <outputDirectory>lib</outputDirectory>
      <fileMode>0644</fileMode>
    </file>
  </files>

  <fileSets>
    <!-- The server's Netty, SLF4J and driver differ from the client's, so they stay out of lib. -->
    <fileSet>
      <directory>${project.basedir}/../local-cluster/cassandra/target/server</directory>
      <outputDirectory>cassandra</outputDirectory>
      <fileMode>0644</fileMode>
    </fileSet>
    <!-- By name, since a keyring may lie in the checkout. -->
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory/>
      <includes>
        <include>CONTRIBUTING.md</include>
        <include>CHANGELOG.md</include>
        <include>LICENSE</include>
        <include>README.md</include>
        <include>conf/login-and-tls.conf</include>
        <include>conf/shop.conf</include>
        <include>docs/**/*.md</include>
        <include>docs/**/*.png</include>
        <include>docs/**/*.svg</include>
      </includes>
      <fileMode>0644</fileMode>
    </fileSet>
  </fileSets>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <fileMode>0644</fileMode>
    </dependencySet>
  </dependencySets>
</assembly>
