# Central rules for one bus: cep-authority rules apply central-rules.yaml --dry-run --state DIR
# 'bypass' and 'protection' read as in a CEP's own file. That file comes first, then the CEP's entry
# here, then its groups from the top down, then the bus.

# For every CEP of the bus.
bypass:
  - preset: ptp
  - preset: arp
protection:
  rekey-after: 30m

groups:
  - name: relays
    ceps: [relay-1, relay-2]
    bypass:
      # The engineering laptop has no CEP. Anyone on the bus can take its address, and MMS can operate a breaker.
      - name: laptop
        preset: mms
        match: {any: [src-ip: 192.0.2.99, dst-ip: 192.0.2.99]}

ceps:
  - name: mu-1
    protection:
      algorithm: [AES-256-GMAC, HMAC-SHA256]  # a processor without AES instructions takes the second
