"""Usage: trips.py PORT PORT COUNT_FILE. Plays two relays that publish GOOSE to each other, until SIGTERM.

Each frame must be the next to arrive, unchanged, or the exit status is 1. COUNT_FILE has the number that have crossed.
"""

import itertools
import signal
import socket
import struct
import sys
import time
from pathlib import Path

GOOSE = 0x88B8
PATIENCE_SECONDS = 5
GAP_SECONDS = 0.004


def field(tag: int, value: bytes) -> bytes:
    return bytes([tag, len(value)]) + value


def goose(relay: int, state: int) -> bytes:
    name = b"RELAY%d/LLN0$" % relay
    values = [name + b"GO$trip", b"\x07\xd0", name + b"Trip", b"trip", bytes(8), state.to_bytes(4, "big")]
    values += [b"\0", b"\0", b"\1", b"\0", b"\1"]
    pdu = b"".join(field(0x80 + place, value) for place, value in enumerate(values))
    apdu = field(0x61, pdu + field(0xAB, field(0x83, b"\1")))
    addresses = bytes([1, 0x0C, 0xCD, 1, 0, relay, 2, 0, 0, 0, 0, relay])
    return addresses + struct.pack(">HHHI", GOOSE, relay, 8 + len(apdu), 0) + apdu


def open_port(name: str) -> socket.socket:
    port = socket.socket(socket.AF_PACKET, socket.SOCK_RAW)
    port.bind((name, GOOSE))
    port.settimeout(PATIENCE_SECONDS)
    return port


def main() -> None:
    ports = [open_port(name) for name in sys.argv[1:3]]
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
    with Path(sys.argv[3]).open("wb", buffering=0) as count:
        for number in itertools.count(1):
            sender = number % 2
            frame = goose(sender + 1, number)
            ports[sender].send(frame)
            try:
                if ports[1 - sender].recv(2048) != frame:
                    sys.exit(f"another frame came in place of number {number}")
            except TimeoutError:
                sys.exit(f"frame {number} did not cross")
            count.seek(0)
            count.write(b"%d\n" % number)
            if signal.SIGTERM in signal.sigpending():
                return
            time.sleep(GAP_SECONDS)


main()
