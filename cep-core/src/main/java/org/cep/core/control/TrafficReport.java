package org.cep.core.control;

import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.cep.core.bypass.Side;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * What a CEP has lately seen, from which the authority tells what a change would stop.
 *
 * @param complete whether there was room for all that passed plain
 * @param runningMillis how long the process has been watching
 */
public record TrafficReport(List<Traffic> traffic, boolean complete, long runningMillis) {
    public static final int MAX_TRAFFIC = 4096;

    /** The addresses that have sent to this port. */
    public SortedSet<MacAddress> sources(Side port) {
        return traffic.stream()
                .filter(seen -> seen.port() == port)
                .map(Traffic::source)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    public static TrafficReport read(WireReader in) {
        return new TrafficReport(in.list(MAX_TRAFFIC, Traffic::read), in.u8() != 0, in.i64());
    }

    public WireWriter write(WireWriter out) {
        return out.list(traffic, (item, seen) -> seen.write(item))
                .u8(complete ? 1 : 0)
                .i64(runningMillis);
    }
}
