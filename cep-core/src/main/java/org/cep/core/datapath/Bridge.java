package org.cep.core.datapath;

import java.security.SecureRandom;
import java.util.List;
import java.util.function.Consumer;
import org.cep.core.bypass.Classifier;
import org.cep.core.bypass.Side;
import org.cep.core.control.TrafficReport;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.envelope.OpeningKey;
import org.cep.core.envelope.SealingKey;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.envelope.Verdict;
import org.cep.core.frame.FrameSink;
import org.cep.core.keying.Keying;
import org.cep.core.keys.Attestation;
import org.cep.core.meter.RecentTraffic;
import org.cep.core.table.ForwardingTable;

/** Both directions, and the one place where the control plane meets them. */
public record Bridge(Snapshots snapshots, Outbound outbound, Inbound inbound) {
    public static Bridge between(
            FrameSink device, FrameSink bus, SignatureQueue signing, SignatureQueue verifying, SecureRandom random) {
        return between(device, bus, signing, verifying, KernelPath.none(), random);
    }

    public static Bridge between(
            FrameSink device,
            FrameSink bus,
            SignatureQueue signing,
            SignatureQueue verifying,
            KernelPath kernel,
            SecureRandom random) {
        Snapshots snapshots = new Snapshots();
        return new Bridge(
                snapshots,
                new Outbound(snapshots, bus, signing, kernel, random),
                new Inbound(snapshots, device, verifying, kernel));
    }

    /** Feeds this bridge from a control plane, whose new directories go to {@code store}. */
    public Keying.Output output(Consumer<SignedDirectory> store) {
        return output(store, _ -> {});
    }

    /** Likewise, and what ties signed frames to their senders goes to {@code evidence}. */
    public Keying.Output output(Consumer<SignedDirectory> store, Consumer<Attestation> evidence) {
        return new Keying.Output() {
            @Override
            public void tableChanged(ForwardingTable table, List<TrafficKey> retired) {
                snapshots.setTable(table);
                for (TrafficKey key : retired) {
                    SignatureQueue user = switch (key) {
                        case SealingKey _ -> outbound.queue();
                        case OpeningKey _ -> inbound.queue();
                    };
                    user.close(key);
                }
                // Frames may be waiting for a key.
                outbound.queue().wake();
            }

            @Override
            public void directoryChanged(SignedDirectory directory) {
                store.accept(directory);
            }

            @Override
            public void attested(Attestation attestation) {
                evidence.accept(attestation);
            }

            @Override
            public TrafficReport traffic(long startedNanos, long nowNanos) {
                return recentTraffic(nowNanos).report(startedNanos);
            }
        };
    }

    /** What both ports have lately seen. Any thread may call. */
    public RecentTraffic recentTraffic(long nowNanos) {
        CountedRules rules = snapshots.rules();
        Classifier classifier = new Classifier();
        return new RecentTraffic((port, frame) -> rules.takes(classifier, port, frame), nowNanos)
                .add(Side.DEVICE, outbound.samples(), outbound.meters())
                .add(Side.BUS, inbound.samples(), inbound.meters());
    }

    public Direction from(Side side) {
        return side == Side.DEVICE ? outbound : inbound;
    }

    /** The count of a verdict over both directions. */
    public long count(Verdict verdict) {
        return outbound.counts().count(verdict) + inbound.counts().count(verdict);
    }
}
