# The authority and one CEP. Each host starts the service that it needs, by name: see docs/install.md.
name: cep

x-confined: &confined
  # The CEP needs the host's ports, and the authority listens on the addresses that its tokens carry.
  network_mode: host
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  # Keys stay out of core files and swap.
  ulimits: {core: 0, memlock: -1}
  logging: {driver: local}

services:
  authority:
    <<: *confined
    build: {context: ../dist, dockerfile: ../docker/Dockerfile, target: authority}
    volumes: ['authority:/var/lib/cep-authority']

  cep:
    <<: *confined
    build: {context: ../dist, dockerfile: ../docker/Dockerfile, target: cep}
    cap_add: [NET_RAW, NET_ADMIN, SYS_NICE, IPC_LOCK, BPF, PERFMON]
    # Docker's AppArmor profile forbids writing under /sys/fs/bpf.
    security_opt: ['no-new-privileges:true', 'apparmor:unconfined']
    volumes:
      - cep:/var/lib/cep
      # The folder rather than the file, so that a reload sees a file that an editor has replaced.
      - /etc/cep:/etc/cep:ro
      # Here the kernel path outlasts the container.
      - /sys/fs/bpf/cep-container:/sys/fs/bpf

volumes:
  authority:
  cep:
