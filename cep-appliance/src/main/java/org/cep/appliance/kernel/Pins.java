package org.cep.appliance.kernel;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.cep.core.crypto.Hashes;
import org.cep.core.crypto.Sha256;
import org.cep.core.wire.Problem;

/** The folder on the BPF file system that keeps one CEP's program and maps from one process to the next. */
record Pins(Path folder) {
    static final String SHARED = "shared";
    static final String CELLS = "cells";
    static final String WORK_AREAS = "work_areas";

    private static final Path ROOT = Path.of("/sys/fs/bpf/cep");
    private static final String PROGRAM = "program-";

    /** The state folder is what tells two CEPs on a host apart, and its lock keeps a second process off their maps. */
    static Pins of(Path state) {
        return new Pins(ROOT.resolve(shortHash(state.normalize().toString().getBytes(StandardCharsets.UTF_8))));
    }

    /** The program as this release has it. */
    static byte[] builtInObject() {
        try (InputStream in = requireNonNull(Pins.class.getResourceAsStream("forward.bpf.o"))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean has(String name) {
        return Files.exists(folder.resolve(name));
    }

    BpfMap map(String name) {
        return BpfMap.pinnedAt(folder.resolve(name));
    }

    /** Loads the object, unless the same one is here already, onto the maps that are here. Returns the named programs' descriptors. */
    List<Integer> load(byte[] object, String... names) {
        List<Path> pins = Stream.of(names)
                .map(name -> folder.resolve(PROGRAM + shortHash(object) + "-" + name))
                .toList();
        try (Arena arena = Arena.ofConfined()) {
            if (!pins.stream().allMatch(Files::exists)) {
                makeFolder();
                delete(pins::contains);
                pinPrograms(arena.allocateFrom(JAVA_BYTE, object), List.of(names), pins, arena);
                delete(pin -> isProgram(pin) && !pins.contains(pin));
            }
            return pins.stream()
                    .map(pin -> Libbpf.require(
                            "open " + pin, Libbpf.call("bpf_obj_get", arena.allocateFrom(pin.toString()))))
                    .toList();
        }
    }

    /** The kernel frees what is pinned here once nothing else holds it. */
    void remove() {
        delete(_ -> true);
        try {
            Files.delete(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void pinPrograms(MemorySegment bytes, List<String> names, List<Path> pins, Arena arena) {
        long object = Libbpf.call("bpf_object__open_mem", bytes, bytes.byteSize(), 0);
        if (object == 0) {
            throw new Problem("libbpf cannot read the kernel program");
        }
        try {
            for (long map = 0; (map = Libbpf.call("bpf_object__next_map", object, map)) != 0; ) {
                String name = MemorySegment.ofAddress(Libbpf.call("bpf_map__name", map))
                        .reinterpret(Short.MAX_VALUE)
                        .getString(0);
                if (name.equals(WORK_AREAS)) {
                    int processors = Libbpf.require("count the processors", Libbpf.call("libbpf_num_possible_cpus"));
                    Libbpf.call("bpf_map__set_max_entries", map, WorkAreas.OF_THE_PROCESS + processors);
                }
                // What has a dot is a section, and only the variables need outlast a program.
                if (name.endsWith(".bss") || !name.contains(".")) {
                    Path path = folder.resolve(name.contains(".") ? SHARED : name);
                    Libbpf.call("bpf_map__set_pin_path", map, arena.allocateFrom(path.toString()));
                }
            }
            long loaded = Libbpf.call("bpf_object__load", object);
            if ((int) loaded == -Libbpf.EACCES) {
                throw new Problem(
                        "this kernel's verifier refuses the program; it needs CAP_PERFMON and Linux 6.1 or later");
            }
            Libbpf.require("load the kernel program (it needs Linux 6.1 or later)", loaded);
            for (int i = 0; i < names.size(); i++) {
                long program =
                        Libbpf.call("bpf_object__find_program_by_name", object, arena.allocateFrom(names.get(i)));
                Path pin = pins.get(i);
                Libbpf.require(
                        "pin " + pin, Libbpf.call("bpf_program__pin", program, arena.allocateFrom(pin.toString())));
            }
        } finally {
            Libbpf.call("bpf_object__close", object);
        }
    }

    private void makeFolder() {
        try {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (IOException e) {
            throw new Problem("cannot write to a BPF file system at " + folder.getParent(), e);
        }
    }

    private void delete(Predicate<Path> which) {
        try (Stream<Path> pins = Files.list(folder)) {
            for (Path pin : pins.filter(which).toList()) {
                Files.delete(pin);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isProgram(Path pin) {
        return String.valueOf(pin.getFileName()).startsWith(PROGRAM);
    }

    private static String shortHash(byte[] bytes) {
        byte[] hash = new byte[Hashes.LENGTH];
        new Sha256().update(bytes, 0, bytes.length).finish(hash);
        return HexFormat.of().formatHex(hash, 0, Long.BYTES);
    }
}
