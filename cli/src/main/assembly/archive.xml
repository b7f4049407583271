<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats><format>tar.gz</format></formats>
  <fileSets>
    <fileSet>
      <directory>${project.build.directory}/lib</directory>
      <outputDirectory>lib</outputDirectory>
      <includes><include>*.jar</include><include>native/**</include></includes>
    </fileSet>
    <fileSet>
      <directory>${root}</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>LICENSE</include>
        <include>README.md</include>
        <include>CHANGELOG.md</include>
        <include>bin/*</include>
        <include>scripts/setup</include>
        <include>scripts/demo</include>
        <include>scripts/openmpi.sh</include>
        <include>scripts/packages.sh</include>
        <include>docs/**</include>
        <include>examples/**</include>
        <!-- So that a machine with the same Open MPI as this one needs no set-up. -->
        <include>.mpi/*</include>
      </includes>
      <excludes>
        <exclude>examples/pom.xml</exclude>
        <exclude>examples/src/test/**</exclude>
        <exclude>**/target/**</exclude>
        <exclude>**/runs/**</exclude>
        <exclude>**/__pycache__/**</exclude>
        <exclude>examples/**/.*/**</exclude>
      </excludes>
    </fileSet>
  </fileSets>
</assembly>
