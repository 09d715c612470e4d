package org.cep.appliance.state;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.cep.core.wire.Problem;
import org.cep.host.file.StateDirectory;

/**
 * Release 0.1.0 could leave an nftables table that forwards frames, and noted its name in the state folder. Beside this
 * release's paths it would deliver those frames twice, so it is removed, once.
 */
public final class NftablesMigration {
    private static final String NOTE = "kernel-table";
    private static final Pattern TEXT = Pattern.compile("1 (cep-\\w+-\\w+)\\s*");

    private NftablesMigration() {}

    public static void run(Path folder) {
        StateDirectory state = new StateDirectory(folder);
        if (!state.has(NOTE)) {
            return;
        }
        var note = TEXT.matcher(state.read(NOTE, bytes -> new String(bytes, StandardCharsets.US_ASCII)));
        if (!note.matches() || !delete(note.group(1))) {
            throw new Problem(
                    "cannot remove the nftables table that release 0.1.0 left. Find it with 'nft list tables',"
                            + " remove it with 'nft delete table netdev NAME', and delete " + state.file(NOTE));
        }
        state.delete(NOTE);
    }

    /** Adding it first makes this succeed whether or not a reboot has removed it. */
    private static boolean delete(String table) {
        try {
            return new ProcessBuilder("/usr/sbin/nft", "add table netdev " + table + "; delete table netdev " + table)
                            .inheritIO()
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    == 0;
        } catch (IOException e) {
            return false;
        }
    }
}
