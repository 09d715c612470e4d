package org.cep.appliance.status;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.cep.appliance.kernel.Offload;
import org.cep.core.meter.Flow;

/** Which path frames take, and why if it is not the kernel's. */
public final class PathText {
    private PathText() {}

    /** For {@code cep doctor}: why there is no kernel path, or an empty line; then a line for each stream that is not on it. */
    public static String of(Status status) {
        return status.whyNoKernelPath() + "\n" + inProcess(status);
    }

    static String summary(Status status) {
        return status.whyNoKernelPath().isEmpty()
                ? "The kernel path is on\n" + inProcess(status)
                : "The kernel path is off, so frames stop when the process does: " + status.whyNoKernelPath() + "\n";
    }

    /** That of the last frame that passed. */
    static String path(Flow flow) {
        return flow.frames() == 0 ? "-" : flow.inKernel() ? "kernel" : "process";
    }

    static String whyNotKernel(StreamStatus stream, Status status) {
        if (stream.flow().frames() == 0 || stream.flow().inKernel()) {
            return "";
        }
        if (!status.whyNoKernelPath().isEmpty()) {
            return status.whyNoKernelPath();
        }
        return stream.algorithm().isEmpty() || Offload.runs(stream.algorithm())
                ? "its last frame had to wait for a key or for another frame, or the kernel has no room for its key"
                : "the kernel path does not have " + stream.algorithm();
    }

    private static String inProcess(Status status) {
        if (!status.whyNoKernelPath().isEmpty()) {
            return "";
        }
        Map<String, List<String>> byReason = new TreeMap<>();
        for (StreamStatus stream : status.flows()) {
            byReason.computeIfAbsent(whyNotKernel(stream, status), _ -> new ArrayList<>())
                    .add(stream.flow().name());
        }
        byReason.remove("");
        return byReason.entrySet().stream()
                .map(reason -> "The process carries " + few(reason.getValue()) + ": " + reason.getKey() + "\n")
                .collect(Collectors.joining());
    }

    private static String few(List<String> names) {
        return names.size() <= 3
                ? String.join(", ", names)
                : String.join(", ", names.subList(0, 2)) + " and " + (names.size() - 2) + " more streams";
    }
}
