package org.cep.appliance.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.cep.core.frame.Frame;
import org.cep.host.capture.PcapWriter;

/** One run of the cep command in this process. */
record Run(int status, String out, String err) {
    static Run of(Object... words) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Cep.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.of(words).map(Object::toString).toArray(String[]::new));
        return new Run(status, out.toString(), err.toString());
    }

    static Path config(Path folder, String rules) throws IOException {
        return Files.writeString(
                folder.resolve("cep.yaml"),
                "state: state\nports: {device: eth1, bus: eth0}\ncontrol: {listen: '192.0.2.1:61851'}\nbypass: ["
                        + rules + "]\n");
    }

    static Path capture(Path folder, List<Frame> frames) throws IOException {
        Path file = folder.resolve("frames.pcap");
        try (PcapWriter writer = PcapWriter.create(file)) {
            for (Frame frame : frames) {
                writer.write(0, frame.bytes(), frame.length());
            }
        }
        return file;
    }
}
