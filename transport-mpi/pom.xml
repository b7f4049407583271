<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>org.blocktune</groupId><artifactId>blocktune</artifactId><version>0.1.0</version></parent>
  <artifactId>blocktune-transport-mpi</artifactId>
  <description>The transport on MPI: Open MPI's Java bindings, or any MPI's C library.</description>

  <dependencies>
    <dependency><groupId>org.blocktune</groupId><artifactId>blocktune-transport</artifactId><version>${project.version}</version></dependency>
    <dependency><groupId>net.java.dev.jna</groupId><artifactId>jna</artifactId><version>${jna.version}</version></dependency>
  </dependencies>

  <build>
    <plugins><plugin><artifactId>maven-failsafe-plugin</artifactId></plugin></plugins>
  </build>

  <!-- No official mpi.jar is published. scripts/setup makes one that matches the installed Open MPI. -->
  <profiles>
    <profile>
      <id>mpi</id>
      <activation><file><exists>${basedir}/../.mpi/mpi.jar</exists></file></activation>
      <dependencies>
        <dependency><groupId>org.open-mpi</groupId><artifactId>mpi</artifactId><version>local</version><scope>system</scope><systemPath>${root}/.mpi/mpi.jar</systemPath></dependency>
      </dependencies>
    </profile>
    <profile>
      <id>no-mpi</id>
      <activation><file><missing>${basedir}/../.mpi/mpi.jar</missing></file></activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <excludes><exclude>**/JavaBinding.java</exclude></excludes>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
