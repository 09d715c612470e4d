package org.cep.core.keying;

import java.util.List;
import org.cep.core.directory.Identity;
import org.cep.core.wire.Endpoint;

/**
 * The control plane at one moment.
 *
 * @param keyed whether there are keys with every peer, both ways
 * @param rekeys how many of this CEP's own keys have been replaced since it started
 * @param identity this CEP's public key
 */
public record KeyingStatus(
        boolean keyed,
        long directorySerial,
        boolean authorityConnected,
        long rekeys,
        Identity identity,
        List<PeerStatus> peers,
        List<KeyStatus> keys,
        List<Alarm> alarms) {
    /**
     * One peer.
     *
     * @param sending whether it holds the keys that we seal with
     * @param receiving whether we hold the keys that it seals with
     * @param kem that of our last grant to it, or empty
     * @param identity the algorithm of its identity key
     */
    public record PeerStatus(
            String name,
            Endpoint control,
            boolean connected,
            boolean sending,
            boolean receiving,
            String kem,
            String identity) {}

    /**
     * A traffic key that is in use, or waits to be.
     *
     * @param peer the owner of a key that we hold, the holder of our own pair key or copy, and otherwise empty
     * @param ageNanos since we made it, or since it was granted to us
     */
    public record KeyStatus(boolean own, String peer, Scope scope, int id, String algorithm, long ageNanos) {}
}
