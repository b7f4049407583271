<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>org.blocktune</groupId><artifactId>blocktune</artifactId><version>0.1.0</version></parent>
  <artifactId>blocktune-worker</artifactId>
  <description>What objectives are written against, and the loop that runs trials.</description>

  <dependencies>
    <dependency><groupId>org.blocktune</groupId><artifactId>blocktune-storage</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.blocktune</groupId><artifactId>blocktune-transport</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.ow2.asm</groupId><artifactId>asm</artifactId><version>9.11.1</version></dependency>
    <dependency><groupId>org.snakeyaml</groupId><artifactId>snakeyaml-engine</artifactId></dependency>
    <dependency><groupId>org.tomlj</groupId><artifactId>tomlj</artifactId><version>2.2.0</version></dependency>
    <dependency><groupId>org.apache.commons</groupId><artifactId>commons-text</artifactId></dependency>
    <dependency><groupId>org.apache.commons</groupId><artifactId>commons-csv</artifactId></dependency>
    <dependency><groupId>com.google.protobuf</groupId><artifactId>protobuf-java</artifactId><version>4.32.1</version></dependency>
    <dependency><groupId>net.jqwik</groupId><artifactId>jqwik</artifactId></dependency>
  </dependencies>
</project>
