package org.cep.appliance.evidence;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.cep.core.keys.Attestation;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.cep.host.capture.PcapWriter;
import org.cep.host.file.AuthorityKeyFile;

/** Two CEPs of the rig, of which the relay signs its frames, and the files that a third party would be given. */
final class Case {
    /** How a command ended. */
    record Ran(int status, String out, String err) {}

    final Rig rig = new Rig();
    final Cep relay = rig.enrol("relay");
    final Cep breaker = rig.enrol("breaker");
    final Path folder;

    Case(Path folder) throws IOException {
        this.folder = folder;
        relay.choices().algorithms("ML-DSA-44");
        rig.start();
        Files.writeString(key(), AuthorityKeyFile.encode(rig.authority().identity()));
        Files.writeString(folder.resolve("cep.yaml"), "state: state\n");
    }

    Path key() {
        return folder.resolve("authority.yaml");
    }

    Path state() {
        return folder.resolve("state");
    }

    Path evidence() {
        return folder.resolve("bay.evidence");
    }

    /** The pieces of a GOOSE frame with sqNum 7 and a long dataset name. */
    List<byte[]> trip(int stNum) {
        String pdu = "8004 54524950 81010c 828181" + "41".repeat(0x81) + "8502 %04x 860107".formatted(stNum);
        return relay.send(Frames.of(
                Frames.MULTICAST, relay.address(), Frames.PRIORITY_4 + "88b8 0001 009f 00000000 618194" + pdu));
    }

    Ran export(List<Attestation> attestations) throws IOException {
        EvidenceStore store = new EvidenceStore(EvidenceStore.folderIn(state()), EvidenceStore.LIMIT_BYTES);
        for (Attestation attestation : attestations) {
            store.keep(attestation);
        }
        return export();
    }

    Ran export() {
        return run("evidence", evidence(), "--config", folder.resolve("cep.yaml"));
    }

    Ran verify(List<byte[]> frames, Object... options) throws IOException {
        Path capture = folder.resolve("bus.pcap");
        try (PcapWriter writer = PcapWriter.create(capture)) {
            for (byte[] frame : frames) {
                writer.write(0, frame, frame.length);
            }
        }
        return run(Stream.concat(
                        Stream.of("verify", capture, "--authority", key(), "--evidence", evidence()),
                        Stream.of(options))
                .toArray());
    }

    private static Ran run(Object... words) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = org.cep.appliance.cli.Cep.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.of(words).map(Object::toString).toArray(String[]::new));
        return new Ran(status, out.toString(), err.toString());
    }
}
