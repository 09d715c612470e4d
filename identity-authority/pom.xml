<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.cep</groupId>
    <artifactId>cep-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>identity-authority</artifactId>
  <description>The cep-authority program</description>

  <dependencies>
    <dependency>
      <groupId>org.cep</groupId>
      <artifactId>cep-host</artifactId>
    </dependency>
    <dependency>
      <groupId>org.cep</groupId>
      <artifactId>cep-core</artifactId>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
      <version>3.54.1.0</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-csv</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.spullara.mustache.java</groupId>
      <artifactId>compiler</artifactId>
      <version>0.9.14</version>
    </dependency>
    <dependency>
      <groupId>org.snmp4j</groupId>
      <artifactId>snmp4j</artifactId>
      <version>3.13.2</version>
    </dependency>
    <dependency>
      <groupId>org.snmp4j</groupId>
      <artifactId>snmp4j-agent</artifactId>
      <version>3.10.1</version>
    </dependency>
  </dependencies>
</project>
