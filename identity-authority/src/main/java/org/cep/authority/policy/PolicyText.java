package org.cep.authority.policy;

import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.cep.authority.scl.StreamType;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;

/** Puts parts of a policy into words. */
public final class PolicyText {
    private static final int MAX_NAMED = 8;

    private PolicyText() {}

    public static String appId(StreamAddress address) {
        return address.appId() == StreamAddress.ANY_APPID
                ? "any"
                : "0x" + HexFormat.of().toHexDigits((short) address.appId());
    }

    static String address(StreamAddress address) {
        return StreamType.of(address) + " to " + address.destination() + ", APPID " + appId(address);
    }

    static String all(Collection<?> items) {
        return items.isEmpty() ? "none" : items.stream().map(Object::toString).collect(Collectors.joining(", "));
    }

    /** The first few, and the number of the rest. */
    public static String some(Collection<String> names) {
        return all(names.stream().limit(MAX_NAMED).toList())
                + (names.size() > MAX_NAMED ? " and " + (names.size() - MAX_NAMED) + " more" : "");
    }

    static List<StreamPolicy> byName(Collection<StreamPolicy> streams) {
        return streams.stream().sorted(Comparator.comparing(StreamPolicy::name)).toList();
    }
}
