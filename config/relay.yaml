# A CEP in front of a protection relay, which subscribes to Sampled Values, trips by GOOSE and reports by MMS.
# Check it with: cep check --config relay.yaml
# Every setting is described in docs/configuration.md.
version: 1

# This CEP's identity key and its copy of the directory.
state: /var/lib/cep

ports:
  device: eth1       # the cable to the relay
  bus: eth0          # the cable to the switch
  follow-link: true  # when the bus link fails, the relay sees its own link fail

control:
  # Other CEPs connect here for keys. It must be one of this host's own addresses.
  listen: '192.0.2.12:61851'

protection:
  # These are the defaults. One that is set here overrides the authority's central rules.
  # algorithm: HMAC-SHA256  # for what the relay sends; each publisher chooses for itself
  # kem: ML-KEM-768
  # identity: ML-DSA-65
  # rekey-after: 1h
  # What other CEPs may choose. Without this, everything.
  accept:
    kem: [ML-KEM-768, ML-KEM-1024]

# For Prometheus and a security monitor. Both are off unless set.
# metrics: {listen: '192.0.2.12:9851'}
# events: {file: /var/log/cep/relay.jsonl, syslog: '192.0.2.50:514'}

# The first rule that matches decides. A frame that matches none is protected.
# Bypassed traffic is not: anyone on the bus can forge it, source addresses included.
bypass:
  # In service, keep test frames from the relay, even those that a peer sealed.
  - name: no-simulation
    from: bus
    action: drop
    match: {any: [simulated: true, pdu-simulated: true]}

  # The grandmaster and the switches have no CEP.
  - preset: ptp

  # Nor have the gateway and the engineering workstation, which must first find the relay.
  - preset: arp

  # MMS with the gateway alone, in both directions.
  - name: gateway-mms
    preset: mms
    match:
      any:
        - src-ip: 192.0.2.200
        - dst-ip: 192.0.2.200

  # SSH from the workstation, as one rule for each direction.
  - name: engineering-ssh
    preset: ssh
    from: bus
    match: {src-ip: 192.0.2.201, dst-port: 22}
  - name: engineering-ssh-replies
    preset: ssh
    from: device
    match: {dst-ip: 192.0.2.201, src-port: 22}
