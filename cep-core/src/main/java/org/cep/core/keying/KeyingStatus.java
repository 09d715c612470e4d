package org.cep.core.keying;

import java.util.List;
import org.cep.core.wire.Endpoint;

/**
 * The control plane at one moment.
 *
 * @param keyed whether there are keys with every peer, both ways
 * @param rekeys how many of this CEP's own keys have been replaced since it started
 */
public record KeyingStatus(
        boolean keyed,
        long directorySerial,
        boolean authorityConnected,
        long rekeys,
        List<PeerStatus> peers,
        List<Alarm> alarms) {
    /**
     * One peer.
     *
     * @param sending whether it holds the keys that we seal with
     * @param receiving whether we hold the keys that it seals with
     */
    public record PeerStatus(String name, Endpoint control, boolean connected, boolean sending, boolean receiving) {}
}
