package org.cep.bench.live;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.cep.bench.lab.Await;
import org.cep.core.directory.Stage;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** Reads what a newcomer types, and does it to the station. */
public record Prompt(LiveStation station, String link) {
    private String help() {
        return """
            Open the page at
              %s

            Then type one of these, and watch:
              forge                a stranger on the bus sends forged trips
              fault                a real short circuit, which the relay must clear
              mute, unmute [NAME]  a device stops sending, and sends again
              kill [NAME]          a device's CEP loses its power
              crash [NAME]         only its process dies
              start [NAME]         it starts again after either
              stage STAGE          every CEP moves to monitor, permissive or enforce
              quit                 or Ctrl-C: nothing is left behind
            NAME is one of %s; without one, relay.""".formatted(link, String.join(", ", Devices.NAMES));
    }

    /** Returns at "quit". With no more input, as under nohup, the station runs until a signal ends the process. */
    public void run(BufferedReader in, PrintWriter out) throws IOException {
        for (String line = "help"; line != null; line = in.readLine()) {
            List<String> words = List.of(line.strip().toLowerCase(Locale.ROOT).split("\\s+", 2));
            if (List.of("quit", "exit").contains(words.getFirst())) {
                return;
            }
            try {
                if (!line.isBlank()) {
                    out.println(answer(words.getFirst(), words.size() > 1 ? words.getLast() : ""));
                }
            } catch (Problem e) {
                out.println(e.getMessage());
            }
            out.append("> ").flush();
        }
        Await.pause(Duration.ofNanos(Long.MAX_VALUE));
    }

    private String answer(String command, String argument) {
        return switch (command) {
            case "help", "?" -> help();
            case "forge" -> station.forge();
            case "fault" -> station.fault();
            case "mute" -> station.mute(device(argument));
            case "unmute" -> station.unmute(device(argument));
            case "kill" -> station.kill(device(argument));
            case "crash" -> station.crash(device(argument));
            case "start" -> station.start(device(argument));
            case "stage" -> station.stage(stage(argument));
            default -> Text.quote(command) + " is no command here; help lists them.";
        };
    }

    private static Stage stage(String name) {
        return Stream.of(Stage.values())
                .filter(stage -> stage.toString().equals(name))
                .findFirst()
                .orElseThrow(() -> new Problem("Give one of the stages monitor, permissive and enforce."));
    }

    private static String device(String name) {
        if (!name.isEmpty() && !Devices.NAMES.contains(name)) {
            throw new Problem(Text.quote(name) + " is not one of " + String.join(", ", Devices.NAMES) + ".");
        }
        return name.isEmpty() ? Devices.RELAY : name;
    }
}
