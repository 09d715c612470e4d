package org.cep.core.handshake;

import org.cep.core.control.TrafficReport;
import org.cep.core.envelope.FrameSequence;
import org.cep.core.keys.KeyStatement;
import org.cep.core.keys.LocalCep;
import org.cep.core.keys.Subscribers;
import org.cep.core.plan.EffectiveAlgorithms;
import org.cep.core.plan.Plan;
import org.cep.core.session.DirectoryReplica;

/** What the handshakes with peers need of the control plane around them. */
public interface HandshakeContext {
    LocalCep self();

    /** That of our own bus port. */
    int busMtu();

    DirectoryReplica replica();

    EffectiveAlgorithms algorithms();

    Plan plan();

    Subscribers subscribers();

    /** This run's counter and clock. */
    FrameSequence sequence();

    /** The peer that a request names, or a {@code Problem} that says why there is none. */
    Peer peer(String name, long cepId, long nowNanos);

    /** A peer has granted a key that signs frames. */
    void attested(long publisher, KeyStatement statement);

    /** A peer accepts other algorithms than the plan has assumed. */
    void planOutdated();
    /** What the data path has lately seen. */
    TrafficReport traffic(long nowNanos);

    /** Something that the table is built from has changed. */
    void tableOutdated();

    /** Gives the data threads a table that is up to date, and the peers what they lack. */
    void settle(long nowNanos);

    /** Likewise, by the next tick at the latest. On a large bus, one table then serves many messages. */
    void settleSoon(long nowNanos);
}
