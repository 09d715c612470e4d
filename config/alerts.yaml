# Example Prometheus alert rules. Add this file to rule_files, and name the scrape jobs "cep" and "cep-authority".
# docs/operations.md says what to do about each alarm and drop reason.
groups:
  - name: cep
    rules:
      - alert: CepDown
        expr: up{job="cep"} == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "The CEP at {{ $labels.instance }} does not answer. If only its process is down it may still forward, but it takes no new key or revocation."
      - alert: CepStreamLost
        expr: cep_stream_lost == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has lost {{ $labels.stream }} ({{ $labels.direction }}). Run cep status there for the cause."
      - alert: CepPortDown
        expr: cep_port_up == 0
        labels: {severity: critical}
        annotations:
          summary: "The port {{ $labels.port }} of {{ $labels.instance }} has no link."
      - alert: CepRevoked
        expr: cep_alarms{kind="revoked"} > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} was revoked, and seals and opens nothing."
      - alert: CepForgery
        expr: increase(cep_dropped_frames_total{reason=~"bad-tag|bad-subscriber-tag|bad-signature|replay|foreign-stream"}[5m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} drops frames as {{ $labels.reason }}."
      - alert: CepStreamAttacked
        expr: cep_alarms{kind="stream-attacked"} > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} refuses frames that claim a protected stream. Run cep-authority alarms."
      - alert: CepInsiderForging
        expr: cep_alarms{kind="insider-forging"} > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} gets forgeries from one who holds a publisher's key. Find that CEP, and revoke it."
      - alert: CepStaleFrames
        expr: increase(cep_dropped_frames_total{reason="stale"}[5m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} drops frames that were held back for longer than protection.max-delay."
      - alert: CepKeptFromDirectory
        expr: cep_alarms{kind="directory-behind"} > 0
        for: 15s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot get the latest directory, and may not know of a revocation."
      - alert: CepLosingFrames
        expr: increase(cep_dropped_frames_total{reason=~"kernel|no-process|overloaded|send-failed|key-exhausted|wire-version"}[5m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} loses frames as {{ $labels.reason }}. Run cep doctor there."
      # Remove this rule if you set ports.offload to false.
      - alert: CepKernelPathOff
        expr: cep_kernel_path_up == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has no kernel path, so frames stop when its process does. Run cep doctor there."
      - alert: CepNotReady
        expr: cep_ready == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is not ready. Run cep status there."
      # Every other alarm, among them wire-version, delay-limit-widened and tags-shared.
      - alert: CepAlarm
        expr: cep_alarms{kind!~"stream-silent|stream-attacked|port-down|revoked|tags-failing|kernel-drops|insider-forging|directory-behind"} > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has the alarm {{ $labels.kind }}."
  - name: cep-authority
    rules:
      - alert: CepAuthorityDown
        expr: up{job="cep-authority"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "The authority at {{ $labels.instance }} does not answer. Traffic goes on, but no CEP can be revoked."
      - alert: CepDisconnected
        expr: cep_authority_cep_connected == 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.cep }} on bus {{ $labels.bus }} is not connected to the authority."
      - alert: CepDirectoryBehind
        expr: cep_authority_cep_current == 0 and cep_authority_cep_connected == 1
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.cep }} on bus {{ $labels.bus }} lacks the latest directory, and may not know of a revocation."
      - alert: CepReportsAlarms
        expr: cep_authority_cep_alarms > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.cep }} on bus {{ $labels.bus }} reports alarms. See the authority's page."
      - alert: CepRollCallFailed
        expr: cep_authority_cep_roll_call_failed == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.cep }} on bus {{ $labels.bus }} failed to prove its identity."
