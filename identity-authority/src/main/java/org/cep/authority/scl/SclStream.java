package org.cep.authority.scl;

import java.util.List;
import java.util.Optional;
import org.cep.core.directory.StreamAddress;
import org.cep.core.frame.MacAddress;
import org.jspecify.annotations.Nullable;

/**
 * One GSE or SMV element that has a MAC address.
 *
 * @param reference the gocbRef or svID that its frames carry, or empty if the file does not tell
 */
public record SclStream(
        String ied,
        String ld,
        String controlBlock,
        StreamType type,
        MacAddress mac,
        @Nullable Integer appId,
        @Nullable Integer vlan,
        String reference,
        List<String> subscribers,
        Optional<StreamRate> rate) {
    public String name() {
        return new Contents.BlockName(ied, ld, controlBlock).toString();
    }

    public StreamAddress address() {
        return new StreamAddress(type.etherType(), mac, appId == null ? StreamAddress.ANY_APPID : appId);
    }
}
