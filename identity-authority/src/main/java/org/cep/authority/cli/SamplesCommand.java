package org.cep.authority.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.cep.authority.history.AlarmRecord;
import org.cep.authority.history.AttackSample;
import org.cep.authority.store.AlarmTable;
import org.cep.authority.store.Database;
import org.cep.core.wire.Problem;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "samples", description = "Save the frames that were kept of an attack, as pcapng for Wireshark.")
final class SamplesCommand extends StateCommand {
    @Parameters(index = "0", paramLabel = "ID", description = "The id of a stream-attacked alarm.")
    private long id;

    @Parameters(index = "1", paramLabel = "FILE", description = "The file to make. It must not exist.")
    private Path file = Path.of("");

    @Override
    public Integer call() throws IOException {
        try (Database database = home().open()) {
            AlarmTable alarms = database.history().alarms();
            AlarmRecord alarm = alarms.find(id)
                    .orElseThrow(() -> new Problem("there is no alarm " + id + "; cep-authority history shows them"));
            List<AttackSample> samples = alarms.samples(id);
            if (samples.isEmpty()) {
                throw new Problem("no frame is kept of alarm " + id
                        + (alarm.attack().isPresent() ? "" : ", which is " + alarm.kind() + " and no attack"));
            }
            Files.write(file, AttackSample.pcapng(alarm, samples), StandardOpenOption.CREATE_NEW);
            out().println("Wrote " + samples.size() + (samples.size() == 1 ? " frame to " : " frames to ") + file
                    + ", one of each source and reason.");
        }
        return 0;
    }
}
