package org.cep.appliance.port;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.cep.core.wire.Text;
import org.cep.host.linux.Libc;

/** Stops an interface from merging received TCP segments into frames that no wire could carry. */
final class Offloads {
    private static final Set<String> MERGING = Set.of("rx-gro", "rx-lro", "rx-gro-hw");

    private static final int ETHTOOL_GSTRINGS = 0x1B;
    private static final int ETHTOOL_GSSET_INFO = 0x37;
    private static final int ETHTOOL_GFEATURES = 0x3A;
    private static final int ETHTOOL_SFEATURES = 0x3B;
    private static final int ETH_SS_FEATURES = 4;
    private static final int NAME_BYTES = 32;

    private Offloads() {}

    static void turnOff(String name, Consumer<String> log) {
        String fix = ", so TCP through this box may stall. Try: ethtool -K " + Text.printable(name)
                + " gro off lro off rx-gro-hw off";
        try (LinkControl control = new LinkControl(name)) {
            List<String> features = featureNames(control);
            int words = Math.ceilDiv(features.size(), Integer.SIZE);
            // | command | words | for each word: bits to change, their new values |
            MemorySegment change = control.ethtoolCommand(ETHTOOL_SFEATURES, 8 + 8L * words);
            change.set(JAVA_INT, 4, words);
            for (String feature : merging(control, features)) {
                int bit = features.indexOf(feature);
                long at = 8 + 8L * (bit / Integer.SIZE);
                change.set(JAVA_INT, at, change.get(JAVA_INT, at) | 1 << (bit % Integer.SIZE));
            }
            control.ethtool(change);
            List<String> left = merging(control, features);
            if (!left.isEmpty()) {
                log.accept("its driver keeps " + String.join(" and ", left) + " on" + fix);
            }
        } catch (Libc.Refusal refusal) {
            log.accept("cannot turn off receive offloads (" + refusal.getMessage() + ")" + fix);
        }
    }

    /** Those that are on now, or none if the kernel will not say. */
    static List<String> merging(String name) {
        try (LinkControl control = new LinkControl(name)) {
            return merging(control, featureNames(control));
        } catch (Libc.Refusal unknown) {
            return List.of();
        }
    }

    /** A feature's bit is its place in this list, which differs between kernels. */
    private static List<String> featureNames(LinkControl control) {
        MemorySegment info = control.ethtoolCommand(ETHTOOL_GSSET_INFO, 20);
        info.set(JAVA_LONG, 8, 1L << ETH_SS_FEATURES);
        control.ethtool(info);
        int count = info.get(JAVA_INT, 16);

        MemorySegment strings = control.ethtoolCommand(ETHTOOL_GSTRINGS, 12 + (long) NAME_BYTES * count + 1);
        strings.set(JAVA_INT, 4, ETH_SS_FEATURES);
        strings.set(JAVA_INT, 8, count);
        control.ethtool(strings);
        List<String> names = new ArrayList<>();
        for (long i = 0; i < count; i++) {
            names.add(strings.getString(12 + NAME_BYTES * i));
        }
        return names;
    }

    private static List<String> merging(LinkControl control, List<String> features) {
        int words = Math.ceilDiv(features.size(), Integer.SIZE);
        // | command | words | for each word: available, requested, active, never changed |
        MemorySegment state = control.ethtoolCommand(ETHTOOL_GFEATURES, 8 + 16L * words);
        state.set(JAVA_INT, 4, words);
        control.ethtool(state);
        List<String> on = new ArrayList<>();
        for (int bit = 0; bit < features.size(); bit++) {
            int active = state.get(JAVA_INT, 8 + 16L * (bit / Integer.SIZE) + 8);
            if (MERGING.contains(features.get(bit)) && (active >>> (bit % Integer.SIZE) & 1) != 0) {
                on.add(features.get(bit));
            }
        }
        return on;
    }
}
