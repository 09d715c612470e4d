package org.cep.authority.report;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.authority.history.CepRecord;
import org.cep.authority.history.Times;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.LearnedStream;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.wire.Text;

/** The parts of the report that are about the present: the directories, and each CEP's last report. */
final class ProtectionSections {
    private static final String UNKNOWN = "unknown";

    private final List<Directory> directories;
    private final Map<List<String>, CepRecord> reports;
    private final KeyAges keyAges;

    ProtectionSections(List<Directory> directories, List<CepRecord> reports, KeyAges keyAges) {
        this.directories = directories;
        this.reports = reports.stream().collect(Collectors.toMap(cep -> List.of(cep.bus(), cep.cep()), cep -> cep));
        this.keyAges = keyAges;
    }

    Section streams() {
        return new Section(
                "Streams",
                "The stage is the earliest of the stream's own and those of its CEPs. The algorithm is the one that the publisher's CEP last reported.",
                List.of("Bus", "Stream", "Publisher", "Subscribers", "Stage", "Algorithm"),
                rows(directory -> Stream.concat(
                        directory.streams().stream().map(stream -> listed(directory, stream)), unlisted(directory))),
                "No stream is in the policy or has been seen.");
    }

    Section unprotected() {
        return new Section(
                "Not protected",
                "Anyone on the bus can forge what is listed here. Rules are as each CEP last reported them; an earlier rule that drops or"
                        + " protects may narrow one. Exceptions that have ended are among the alarms, as exception-open.",
                List.of("Bus", "Where", "What"),
                rows(directory -> Stream.concat(
                        directory.streams().stream()
                                .flatMap(stream -> gaps(directory, stream)
                                        .map(gap -> List.of(directory.bus(), stream.name(), gap))),
                        gapsOfCeps(directory))),
                "Nothing: every CEP enforces, and none has a bypass rule or an exception.");
    }

    Section ceps() {
        return new Section(
                "CEPs, releases and keys",
                "The traffic key's age is that of the oldest key which the CEP sealed with, at its last stored report.",
                List.of(
                        "Bus",
                        "CEP",
                        "IEDs",
                        "Devices",
                        "Stage",
                        "Release",
                        "Identity key",
                        "Its age",
                        "Traffic key's age",
                        "Reported"),
                rows(directory -> Stream.concat(
                        directory.bindings().stream().map(cep -> enrolled(directory, cep)),
                        directory.revocations().stream()
                                .map(gone -> List.of(
                                        directory.bus(),
                                        gone.name(),
                                        list(gone.role().ieds()),
                                        list(gone.role().devices()),
                                        "revoked",
                                        "",
                                        "",
                                        "",
                                        "",
                                        "")))),
                "No CEP is enrolled.");
    }

    private List<?> enrolled(Directory directory, Binding cep) {
        Optional<CepRecord> report = report(directory, cep);

        return List.of(
                directory.bus(),
                cep.name(),
                list(cep.role().ieds()),
                list(cep.devices()),
                cep.stage(),
                report.map(CepRecord::release).orElse(UNKNOWN),
                cep.identity().algorithm() + " " + cep.identity().fingerprint(),
                keyAges.of(cep.identity()),
                report.map(last -> last.keyAgeMillis() < 0
                                ? "no key"
                                : Times.format(Duration.ofMillis(last.keyAgeMillis())))
                        .orElse(UNKNOWN),
                report.map(last -> Times.format(last.reported())).orElse("never"));
    }

    private List<?> listed(Directory directory, StreamPolicy stream) {
        Optional<Binding> publisher = directory.byIed(stream.publisher());
        Stage stage = Stream.concat(Stream.of(stream.publisher()), stream.subscribers().stream())
                .flatMap(ied -> directory.byIed(ied).stream())
                .map(Binding::stage)
                .reduce(stream.stage(), Stage::earlier);
        return List.of(
                directory.bus(),
                stream.name(),
                stream.publisher(),
                list(stream.subscribers()),
                stage,
                publisher.isEmpty() ? "none" : algorithm(directory, publisher.get(), stream.name()));
    }

    /** Those that a CEP last reported sending, and those that the directory has learned. */
    private Stream<List<?>> unlisted(Directory directory) {
        Set<String> listed = directory.streams().stream()
                .flatMap(stream -> Stream.of(stream.name(), stream.reference()))
                .collect(Collectors.toSet());
        Map<String, List<LearnedStream>> learned =
                directory.learned().stream().collect(Collectors.groupingBy(LearnedStream::cep));
        Stage earliest = directory.bindings().stream().map(Binding::stage).reduce(Stage.ENFORCE, Stage::earlier);
        return directory.bindings().stream()
                .flatMap(cep -> Stream.concat(
                                report(directory, cep).stream()
                                        .flatMap(report -> report.algorithms().keySet().stream()),
                                learned.getOrDefault(cep.name(), List.of()).stream()
                                        .map(stream -> Text.printable(
                                                new String(stream.name().text().array(), StandardCharsets.UTF_8))))
                        .filter(name -> !listed.contains(name))
                        .distinct()
                        .sorted()
                        .map(name -> List.of(
                                directory.bus(),
                                name,
                                cep.name(),
                                "every CEP on the bus (not in the policy)",
                                earliest,
                                algorithm(directory, cep, name))));
    }

    private String algorithm(Directory directory, Binding publisher, String stream) {
        return report(directory, publisher)
                .map(report -> report.algorithms().get(stream))
                .map(name -> name.isEmpty() ? "none" : name)
                .orElse(UNKNOWN + ": no frame was reported");
    }

    private static Stream<String> gaps(Directory directory, StreamPolicy stream) {
        List<String> bare = stream.subscribers().stream()
                .filter(ied -> directory.byIed(ied).isEmpty())
                .toList();
        return Stream.of(
                        stream.stage() == Stage.ENFORCE
                                ? ""
                                : "the stream's stage is " + stream.stage() + ", not enforce",
                        directory.byIed(stream.publisher()).isPresent()
                                ? ""
                                : "its publisher " + stream.publisher() + " has no CEP",
                        bare.isEmpty() ? "" : "no CEP checks it for " + list(bare))
                .filter(gap -> !gap.isEmpty());
    }

    /** One row for each gap, with every CEP that has it. */
    private Stream<List<?>> gapsOfCeps(Directory directory) {
        Map<String, List<String>> ceps = new LinkedHashMap<>();
        for (Binding cep : directory.bindings()) {
            Stream.concat(
                            Stream.of(cep.stage())
                                    .filter(stage -> stage != Stage.ENFORCE)
                                    .map(stage -> "the CEP's stage is " + stage + ", not enforce"),
                            report(directory, cep)
                                    .map(report -> report.unprotected().stream().map(rule -> "bypassed by " + rule))
                                    .orElse(Stream.of("its bypass rules are " + UNKNOWN + ": it has never reported")))
                    .forEach(gap ->
                            ceps.computeIfAbsent(gap, _ -> new ArrayList<>()).add(cep.name()));
        }
        return ceps.entrySet().stream().map(gap -> List.of(directory.bus(), list(gap.getValue()), gap.getKey()));
    }

    private Optional<CepRecord> report(Directory directory, Binding cep) {
        return Optional.ofNullable(reports.get(List.of(directory.bus(), cep.name())));
    }

    private List<List<?>> rows(Function<Directory, Stream<List<?>>> ofBus) {
        return directories.stream().flatMap(ofBus).toList();
    }

    private static String list(List<?> items) {
        return items.stream().map(Object::toString).collect(Collectors.joining(", "));
    }
}
