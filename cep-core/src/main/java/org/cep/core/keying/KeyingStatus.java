package org.cep.core.keying;

import java.util.List;
import org.cep.core.alarm.Alarm;
import org.cep.core.directory.Identity;
import org.cep.core.keys.KeyStatus;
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
        int authorityWireVersion,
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
     * @param delayLimitNanos the most by which a frame from it can be late and get in: max-delay, and the doubt about its clock
     */
    public record PeerStatus(
            String name,
            Endpoint control,
            boolean connected,
            boolean sending,
            boolean receiving,
            String kem,
            String identity,
            int wireVersion,
            long delayLimitNanos) {}
}
