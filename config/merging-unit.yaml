# A CEP in front of a merging unit, which publishes Sampled Values and needs the time.
# Check it with: cep check --config merging-unit.yaml
# Every setting is described in docs/configuration.md.
version: 1

# This CEP's identity key and its copy of the directory.
state: /var/lib/cep

ports:
  device: eth1        # the cable to the merging unit
  bus: eth0           # the cable to the switch

control:
  # Other CEPs connect here for keys. It must be one of this host's own addresses.
  listen: '192.0.2.11:61851'

# A key that is set here overrides the authority's central rules.
protection:
  # Authenticate only, so that Wireshark and an IDS can still read the samples.
  # AES-256-GCM would encrypt them too.
  algorithm: HMAC-SHA256
  rekey-after: 1h

# On a host with four cores, give the two data threads one each:
# tuning: {cpus: [2, 3]}

# The first rule that matches decides. A frame that matches none is protected.
# Bypassed traffic is not: anyone on the bus can forge it.
bypass:
  # The grandmaster and the switches have no CEP.
  - preset: ptp

  # The switch may learn what is plugged in, but the merging unit need not hear the switch.
  - preset: lldp
    from: device
