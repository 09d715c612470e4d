# The identity authority's settings. cep-authority init writes this file into the state directory,
# beside the key and the database. To change it, edit it there and restart cep-authority serve.
version: 1

# Where CEPs reach the authority: up to 16 of this host's own IP addresses, each with a port.
# Every token carries them and a CEP keeps them, so a CEP never learns of one that is added later.
listen:
  - '192.0.2.1:61850'     # on LAN A
  - '198.51.100.1:61850'  # on LAN B, where there is PRP

# The page. Without this section it is at http://127.0.0.1:61880/, or on any free port if that is taken.
web:
  enabled: true
  listen: '127.0.0.1:61880'
  token: true               # cep-authority page prints the link; with false, any user of this host can read the page
  # Any other address than loopback needs TLS, and a login from cep-authority login NAME.
  # certificate: page.crt   # PEM; a relative path starts at this file's folder
  # key: page.key           # PEM, PKCS #8, not encrypted

# Prometheus metrics, /healthz and /readyz, over plain HTTP with no login. Off unless set.
# metrics:
#   listen: '127.0.0.1:9850'

# Security events, which carry each head of the audit log off this machine. Off unless set.
# events:
#   file: /var/log/cep-authority/events.jsonl
#   syslog: '192.0.2.200:514'
#   transport: tcp

# A read-only SNMPv3 agent, with traps for alarms. Off unless set. cep-authority snmp-user NAME makes a user.
# snmp:
#   listen: '192.0.2.1:161'   # under systemd, a port below 1024 needs the two lines in docs/scada.md
#   name: Substation North
#   notify:
#     - {address: '192.0.2.60:162', user: scada}
