<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>org.blocktune</groupId><artifactId>blocktune</artifactId><version>0.1.0</version></parent>
  <artifactId>blocktune-coordinator</artifactId>
  <description>The scheduler, and the core that runs its trials on blocks.</description>

  <dependencies>
    <dependency><groupId>org.blocktune</groupId><artifactId>blocktune-storage</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.blocktune</groupId><artifactId>blocktune-transport</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>net.jqwik</groupId><artifactId>jqwik</artifactId></dependency>
  </dependencies>
</project>
