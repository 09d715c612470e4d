<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.cep</groupId>
    <artifactId>cep-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>cep-appliance</artifactId>
  <description>The cep program</description>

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
      <groupId>org.pcap4j</groupId>
      <artifactId>pcap4j-core</artifactId>
      <version>1.8.2</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
