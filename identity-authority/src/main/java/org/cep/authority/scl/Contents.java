package org.cep.authority.scl;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an SCL file says of streams, as it says it: nothing here has been joined or checked. */
final class Contents {
    /** Names a control block. */
    record BlockName(String ied, String ld, String name) {
        @Override
        public String toString() {
            return ied + "/" + ld + "/" + name;
        }
    }

    /** A GSEControl or SampledValueControl, with the subscribers that it lists. */
    record Block(
            BlockName name,
            StreamType type,
            String reference,
            List<Signal> members,
            List<String> listed,
            Sampling sampling) {}

    /** The attributes smpRate, smpMod and nofASDU as they are written. */
    record Sampling(String rate, String mode, String perFrame) {}

    /** A GSE or SMV element. */
    record Address(
            int line,
            String subnetwork,
            BlockName block,
            StreamType type,
            String mac,
            String appId,
            String vlan,
            String maxTime) {}

    /** An ExtRef that is bound to another IED, and is not for polling or reports. */
    record Input(
            int line,
            String subscriber,
            BlockName source,
            @Nullable StreamType type,
            Signal signal) {}

    /** A member of a data set, or what an input asks for: a logical node, and the path of an object or attribute in it. */
    record Signal(String node, String path) {
        /** Either side may name a whole object where the other names one attribute. */
        boolean overlaps(Signal other) {
            return node.equals(other.node) && (holds(other) || other.holds(this));
        }

        private boolean holds(Signal other) {
            return path.isEmpty()
                    || (other.path.startsWith(path)
                            && (other.path.length() == path.length()
                                    || ".(".indexOf(other.path.charAt(path.length())) >= 0));
        }

        @Override
        public String toString() {
            return path.isEmpty() ? node : node + "." + path;
        }
    }

    final Set<String> subnetworks = new LinkedHashSet<>();
    final Set<String> ieds = new LinkedHashSet<>();
    final Set<String> iedsWithInputs = new HashSet<>();
    final Map<BlockName, Block> blocks = new LinkedHashMap<>();
    final List<Address> addresses = new ArrayList<>();
    final List<Input> inputs = new ArrayList<>();
}
