<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.clpulse</groupId>
    <artifactId>clpulse</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>clpulse-slim</artifactId>
  <packaging>pom</packaging>
  <description>The package for test machines: no broker, database or web server</description>

  <properties>
    <duckdb.files>none</duckdb.files>
    <replaced.jar>com.github.luben:zstd-jni</replaced.jar>
    <other.replaced.jar>at.yawk.lz4:lz4-java</other.replaced.jar>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.clpulse</groupId>
      <artifactId>clpulse-cli</artifactId>
      <exclusions>
        <exclusion>
          <groupId>io.clpulse</groupId>
          <artifactId>clpulse-server</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.xerial.snappy</groupId>
          <artifactId>snappy-java</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- For the reports and the questions to a server, which need no archive. -->
    <dependency>
      <groupId>io.clpulse</groupId>
      <artifactId>clpulse-query</artifactId>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- For the summary on the terminal, which needs the plain aggregates alone. -->
    <dependency>
      <groupId>io.clpulse</groupId>
      <artifactId>clpulse-processors</artifactId>
      <exclusions>
        <exclusion>
          <groupId>io.vertx</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.micrometer</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.xerial.snappy</groupId>
          <artifactId>snappy-java</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- clpulse runs on Linux alone, and the compressors' libraries for other systems take 3 MB. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>compressors-for-linux</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>unpack-dependencies</goal>
            </goals>
            <configuration>
              <includeArtifactIds>zstd-jni,lz4-java</includeArtifactIds>
              <excludes>aix/**,**/darwin/**,freebsd/**,win/**,**/windows/**</excludes>
              <outputDirectory>${project.build.directory}/compressors</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>compressors-jar</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/jar</executable>
              <workingDirectory>${project.build.directory}/lib</workingDirectory>
              <commandlineArgs>--create --file zstd-and-lz4-linux.jar --no-manifest -C ../compressors .</commandlineArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <finalName>clpulse-executor-${project.version}</finalName>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
