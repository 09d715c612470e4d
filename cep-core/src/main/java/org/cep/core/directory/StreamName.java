package org.cep.core.directory;

import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.NameCursor;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;

/**
 * What only one publisher may send: a gocbRef at any address, or an svID with one APPID. Neither has a destination,
 * since subscribers need not check it.
 *
 * @param scope {@link #GOOSE}, or else the APPID of Sampled Values
 * @param text up to {@link NameCursor#MAX_NAME} bytes, and none that is zero
 */
public record StreamName(long scope, Bytes text) {

    public static final long GOOSE = -1;

    public StreamName {
        if (text.length() == 0
                || text.length() > NameCursor.MAX_NAME
                || new String(text.array(), StandardCharsets.ISO_8859_1).indexOf(0) >= 0) {
            throw new Problem(
                    "a gocbRef or svID has from 1 to " + NameCursor.MAX_NAME + " bytes, and none that is zero");
        }
    }

    public static StreamName of(StreamAddress address, Bytes text) {
        return new StreamName(scope(address.etherType(), address.appId()), text);
    }

    /** A policy's stream has none if it lacks a reference, or takes Sampled Values with any APPID. */
    public static Optional<StreamName> of(StreamPolicy stream) {
        StreamAddress address = stream.address();
        return stream.reference().isEmpty()
                        || (address.etherType() == EtherType.SV && address.appId() == StreamAddress.ANY_APPID)
                ? Optional.empty()
                : Optional.of(of(address, Bytes.of(stream.reference().getBytes(StandardCharsets.UTF_8))));
    }

    public static long scope(int etherType, int appId) {
        return etherType == EtherType.GOOSE ? GOOSE : appId & 0xFFFF;
    }

    /** Such as {@code IED/LLN0$GO$Trip} or {@code MU01@0x4000}, with {@code %XX} for awkward bytes. */
    @Override
    public String toString() {
        StringBuilder words = new StringBuilder();
        for (byte next : text.array()) {
            words.append(
                    next > ' ' && next <= '~' && next != '%' && next != '@'
                            ? Character.toString(next)
                            : "%%%02X".formatted(next));
        }
        return scope == GOOSE ? words.toString() : "%s@0x%04x".formatted(words, scope);
    }
}
