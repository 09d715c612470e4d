# The identity authority's settings. cep-authority init writes this file into the state directory,
# beside the key and the database. To change it, edit it there and restart cep-authority serve.
version: 1

# Where CEPs reach the authority: up to 16 of this host's own IP addresses, each with a port.
# Every token carries them and a CEP keeps them, so a CEP never learns of one that is added later.
listen:
  - '192.0.2.1:61850'     # on LAN A
  - '198.51.100.1:61850'  # on LAN B, where there is PRP
