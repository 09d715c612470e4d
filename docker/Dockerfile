# Two images from the Debian packages. The build context is dist/, as ./run package leaves it.
ARG BASE=docker.io/library/debian:trixie-slim

FROM ${BASE} AS java
# The slim image lacks the folder for Java's man pages, which its package needs.
RUN mkdir -p /usr/share/man/man1 \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      openjdk-25-jre-headless systemd-standalone-sysusers \
 && rm -rf /var/lib/apt/lists/*

FROM java AS authority
RUN --mount=type=bind,target=/dist dpkg --install /dist/cep-authority_*_"$(dpkg --print-architecture)".deb \
 && install -d -m 700 -o cep-authority -g cep-authority /var/lib/cep-authority
USER cep-authority
VOLUME /var/lib/cep-authority
ENTRYPOINT ["cep-authority"]
CMD ["serve", "--state", "/var/lib/cep-authority"]

# This one stays root, since Docker gives added capabilities to no other user. The Compose file drops all the others.
FROM java AS cep
RUN --mount=type=bind,target=/dist apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      /dist/cep_*_"$(dpkg --print-architecture)".deb \
 && rm -rf /var/lib/apt/lists/* \
 && install -d -m 700 /var/lib/cep
VOLUME /var/lib/cep
HEALTHCHECK --interval=60s --start-period=60s CMD ["cep", "status", "--config", "/etc/cep/cep.yaml"]
ENTRYPOINT ["cep"]
CMD ["run", "--config", "/etc/cep/cep.yaml"]
