package org.cep.system.retrofit;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.Daemon;
import org.cep.bench.lab.Invocation;
import org.cep.system.Procedure;
import org.cep.system.Procedure.Line;
import org.jspecify.annotations.Nullable;

/** Runs the commands of docs/commissioning.md, with the lab's paths, ports and addresses in place of the page's. */
final class Walkthrough {
    private final Procedure procedure = new Procedure("docs/commissioning.md", "Commissioning a live substation");
    private final Box authority;
    private final Path capture;
    private String token = "";
    private @Nullable String givenUp;

    /** @param authority a box whose host has the authority's address, and runs no CEP */
    Walkthrough(Box authority, Path capture) {
        this.authority = authority;
        this.capture = capture;
    }

    void step(int step) {
        step(step, authority);
    }

    void step(int step, Box box) {
        procedure.perform(step, line -> run(line, box));
    }

    /** From now on a change of stage may ask about this stream, and about no other, and is then confirmed. */
    void acceptLossesOf(String stream) {
        givenUp = stream;
    }

    List<String> neverRun() {
        return procedure.neverPerformed();
    }

    /** Any other command of the authority's. */
    Invocation authority(String words) {
        return invocation(new Line(0, true, "cep-authority " + words + " --state /var/lib/cep-authority"), authority);
    }

    private void run(Line line, Box box) {
        Invocation invocation = invocation(line, box);
        switch (line.command().split(" ", 3)[1]) {
            case "serve" -> {
                Daemon daemon = authority.host().daemon("the authority", () -> invocation);
                daemon.start();
                daemon.awaitLog("serving on");
            }
            case "run" -> {
                // The box starts this same command, and then knows the process.
                assertThat(invocation.words()).isEqualTo(box.command("run").words());
                box.daemon().start();
                box.daemon().awaitLog("ready");
            }
            case "status" ->
                box.daemon().await("be ready", () -> invocation.attempt().exitCode() == 0);
            // A busy machine may outlast the command's own patience, and a CEP may ask again.
            case "enroll" ->
                Await.until("an answer to the enrolment", () -> {
                    Invocation.Result result = invocation.attempt();
                    assertThat(result)
                            .matches(_ ->
                                    result.exitCode() == 0 || result.errors().contains("no answer"));
                    return result.exitCode() == 0;
                });
            case "stage" -> {
                Invocation.Result result = invocation.attempt();
                if (result.exitCode() != 0) {
                    assertThat(result.errors().lines().filter(text -> text.startsWith("Loss:")))
                            .as(result.errors())
                            .isNotEmpty()
                            .allMatch(loss -> givenUp != null && loss.contains(givenUp));
                    invocation.with("--yes").output();
                }
            }
            case "invite" -> token = invocation.output();
            default -> invocation.output();
        }
    }

    private Invocation invocation(Line line, Box box) {
        Map<String, Object> here = new HashMap<>(Map.of(
                "$IED",
                box.name(),
                "$MAC",
                box.devices().getFirst(),
                "$TOKEN",
                token,
                "$ADDRESS:61851",
                box.endpoint(),
                "eth1",
                "device0",
                "eth0",
                "bus0",
                "/var/lib/cep",
                box.state(),
                "/etc/cep/cep.yaml",
                box.config()));
        here.putAll(Map.of(
                "three-bays.scd",
                ThreeBays.SCD,
                "bus.pcap",
                capture,
                "/var/lib/cep-authority",
                authority.state(),
                "authority.backup",
                authority.host().folder().resolve("authority.backup")));
        List<String> words = List.of(line.command().split(" ", -1));
        return (line.onAuthority() ? authority : box)
                .host()
                .product(words.getFirst(), "-XX:TieredStopAtLevel=1")
                .with(words.stream()
                        .skip(1)
                        .map(word -> here.getOrDefault(word, word))
                        .toArray());
    }
}
