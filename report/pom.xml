<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>org.blocktune</groupId><artifactId>blocktune</artifactId><version>0.1.0</version></parent>
  <artifactId>blocktune-report</artifactId>
  <description>One view of a stored sweep, and what is made from it: status, advice, tables, the page and the dashboard.</description>

  <dependencies>
    <dependency><groupId>org.blocktune</groupId><artifactId>blocktune-storage</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>org.apache.commons</groupId><artifactId>commons-csv</artifactId></dependency>
    <dependency><groupId>org.apache.commons</groupId><artifactId>commons-text</artifactId></dependency>
    <dependency><groupId>org.webjars.npm</groupId><artifactId>echarts</artifactId><version>5.3.1</version><scope>runtime</scope><exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions></dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The tests of the command line use FakeSweep too. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution><goals><goal>test-jar</goal></goals></execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
