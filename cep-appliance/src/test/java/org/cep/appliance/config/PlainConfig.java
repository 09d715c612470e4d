package org.cep.appliance.config;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** The least that a CEP's file can say, and some more. */
public final class PlainConfig {
    private PlainConfig() {}

    public static Config of(String more) {
        return in(Path.of("/nonexistent"), more);
    }

    public static Config in(Path state, String more) {
        String text =
                "state: " + state + "\nports: {device: eth1, bus: eth0}\ncontrol: {listen: '192.0.2.1:61851'}\n" + more;
        return ConfigFile.read(text.getBytes(StandardCharsets.UTF_8), Path.of("cep.yaml"));
    }
}
