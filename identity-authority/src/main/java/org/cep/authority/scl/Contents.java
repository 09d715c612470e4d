package org.cep.authority.scl;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an SCL file says of streams, as it says it: nothing here has been joined or checked. */
final class Contents {
    /** Names a control block. */
    record BlockName(String ied, String ld, String name) {
        static final BlockName NONE = new BlockName("", "", "");

        /** The block behind a stream that an import named. */
        static Optional<BlockName> ofStream(String stream) {
            String[] parts = stream.replaceFirst("#\\d+$", "").split("/", -1);
            return parts.length == 3 ? Optional.of(new BlockName(parts[0], parts[1], parts[2])) : Optional.empty();
        }

        /** Unless its logical device has a name of its own. */
        String gocbRef() {
            return ied + ld + "/LLN0$GO$" + name;
        }

        @Override
        public String toString() {
            return ied + "/" + ld + "/" + name;
        }
    }

    /** A GSEControl or SampledValueControl. */
    record Block(
            BlockName name,
            StreamType type,
            Carriage carriage,
            String ldName,
            String reference,
            Sampling sampling,
            List<Signal> members) {
        Block withMembers(List<Signal> others) {
            return new Block(name, type, carriage, ldName, reference, sampling, others);
        }
    }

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

    /**
     * A sign that an IED subscribes: an ExtRef that is bound to another IED and is not for polling or reports, an LGOS or
     * LSVS, or an IEDName under a block.
     *
     * @param reference the control block as an LGOS or LSVS names it, or empty
     */
    record Input(
            int line,
            String subscriber,
            BlockName source,
            @Nullable StreamType type,
            Signal signal,
            String reference) {
        /** Stands for the signal of an IEDName, which comes from the publisher's file and not the subscriber's. */
        private static final Signal LISTED = new Signal("IEDName", "");

        static Input listed(int line, String subscriber, BlockName source) {
            return new Input(line, subscriber, source, null, LISTED, "");
        }

        static Input supervision(int line, String subscriber, String reference) {
            return new Input(line, subscriber, BlockName.NONE, null, Signal.NONE, reference);
        }

        boolean isListed() {
            return signal.equals(LISTED);
        }

        boolean isSupervision() {
            return !reference.isEmpty();
        }

        /** What it asks for, in words. */
        String origin() {
            return isSupervision()
                    ? reference
                    : source.name().isEmpty() ? source.ied() + "/" + signal : source.toString();
        }

        /** What is worth storing. The many inputs from one block that is known come to the same. */
        Input kept(boolean sourceIsKnown) {
            return sourceIsKnown && !isListed()
                    ? new Input(0, subscriber, source, null, Signal.NONE, "")
                    : new Input(0, subscriber, source, type, signal, reference);
        }
    }

    /** A member of a data set, or what an input asks for: a logical node, and the path of an object or attribute in it. */
    record Signal(String node, String path) {
        static final Signal NONE = new Signal("", "");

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

    /** Those that it describes, or gives an address. */
    Set<BlockName> blockNames() {
        Set<BlockName> names = new HashSet<>(blocks.keySet());
        addresses.forEach(address -> names.add(address.block()));
        return names;
    }
}
