"""The two ends of RealPeerIT, played by open61850 with the streams of config/three-bays.scd."""

import json
import sys
import time

from open61850.capture import PacketCapture
from open61850.data import BoolData
from open61850.goose_publisher import GooseControl, GoosePublisher
from open61850.mms import MmsClient
from open61850.server import IedModel, MmsServer
from open61850.supervision import BusSupervisor, SvSupervisor
from open61850.sv import Publisher, SvStream, three_phase

PORT = "eth0"
SAMPLE_RATE = 4800
VENDOR = "Q2_RELAYPROT/LLN0.NamPlt.vendor[DC]"
# The machine may be busy, so only a stream that has really stopped counts as timed out.
SILENCE_SECONDS = 20


def publish(scd: str, source: str) -> None:
    """Publishes GOOSE and SV, and serves MMS, until it is killed."""
    model = IedModel.from_scl(scd, "Q2_RELAY")
    model.set(VENDOR, "served through two CEPs")
    control = GooseControl(
        "Q2_RELAYPROT/LLN0$GO$Trip",
        "Q2_RELAYPROT/LLN0$TripSet",
        app_id=0x0002,
        dst_mac="01:0c:cd:01:00:02",
        src_mac=source,
        vlan_id=0,
        vlan_priority=4,
        min_time_ms=4,
        tal_factor=SILENCE_SECONDS * 1000 // 4,
    )
    samples = SvStream(
        sv_id="Q1_MU01",
        app_id=0x4001,
        dst_mac="01:0c:cd:04:00:01",
        src_mac=source,
        waves=three_phase(i_peak=10, v_peak=100),
    )
    with (
        MmsServer(model) as server,
        GoosePublisher(PORT, control, [BoolData(False)]) as goose,
        Publisher(PORT, rate=SAMPLE_RATE, asdus_per_frame=8, engine="python") as merging_unit,
    ):
        server.start()
        goose.start()
        merging_unit.add(samples)
        merging_unit.start()
        print("publishing", flush=True)
        tripped = False
        while True:
            time.sleep(0.1)
            tripped = not tripped
            goose.publish([BoolData(tripped)])


def subscribe(server: str, seconds: int) -> None:
    """Supervises so many seconds' worth of both streams, reads over MMS, and prints what it found as JSON."""
    bus = BusSupervisor(sv_supervisor=SvSupervisor(sample_rate=SAMPLE_RATE, timeout=SILENCE_SECONDS))
    events: set[str] = set()
    missed = 0
    with PacketCapture(PORT, outgoing=False, buffer_bytes=64 << 20) as capture, MmsClient.connect(server, timeout=60) as client:
        while bus.frames["sv"] < seconds * SAMPLE_RATE // 8 or bus.frames["goose"] < seconds * 40:
            frame = capture.recv()
            for event in bus.feed(frame) if frame else []:
                events.add(event.kind.name)
                missed += event.missed
        vendor = client.read(VENDOR)
    report = {
        "streams": [*bus.goose.streams, *bus.sv.streams],
        "events": sorted(events),
        "missed": missed,
        "malformed": bus.malformed.total(),
        "vendor": str(vendor),
    }
    print(json.dumps(report))


if __name__ == "__main__":
    if sys.argv[1] == "publish":
        publish(sys.argv[2], sys.argv[3])
    else:
        subscribe(sys.argv[2], int(sys.argv[3]))
