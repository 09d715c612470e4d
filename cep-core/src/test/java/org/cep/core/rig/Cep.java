package org.cep.core.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Membership;
import org.cep.core.control.TrafficReport;
import org.cep.core.datapath.Bridge;
import org.cep.core.datapath.SignatureQueue;
import org.cep.core.directory.Binding;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Signer;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.envelope.Verdict;
import org.cep.core.frame.FrameSink;
import org.cep.core.keying.Keying;
import org.cep.core.keying.KeyingStatus;
import org.cep.core.keys.Attestation;
import org.cep.core.keys.LocalCep;
import org.cep.core.table.ForwardingTable;
import org.cep.core.wire.Endpoint;

/** One CEP of a {@link Rig}. The test carries frames between its ports and the others'. */
public final class Cep {
    private final Rig rig;
    private final Binding binding;
    private Signer signer;
    private Signer next;
    private final Choices choices;
    private final Queue<Runnable> jobs = new ArrayDeque<>();
    private final List<byte[]> sent = new ArrayList<>();
    private final List<byte[]> delivered = new ArrayList<>();
    private FrameSink bus = (frame, length) -> sent.add(Arrays.copyOf(frame, length));
    private FrameSink device = (frame, length) -> delivered.add(Arrays.copyOf(frame, length));
    private final List<Attestation> attestations = new ArrayList<>();
    private SignedDirectory stored;
    private Bridge bridge;
    private Keying keying;
    private int tables;

    Cep(Rig rig, Binding binding, Signer signer) {
        this.rig = rig;
        this.binding = binding;
        this.signer = signer;
        choices = new Choices(rig.algorithms());
    }

    /** Starts afresh from the stored directory, or the authority's if there is none. No time passes. */
    public void boot() {
        rig.wires().kill(control());
        stored = stored == null ? rig.signed() : stored;
        jobs.clear();
        if (next != null
                && stored.directory()
                        .byCepId(binding.cepId())
                        .orElseThrow()
                        .identity()
                        .equals(next.identity())) {
            signer = next;
            next = null;
        }
        bridge = Bridge.between(
                (frame, length) -> device.send(frame, length),
                (frame, length) -> bus.send(frame, length),
                new SignatureQueue(jobs::add, () -> {}),
                new SignatureQueue(jobs::add, () -> {}),
                rig.random());
        keying = new Keying(
                self(),
                stored,
                choices.protection(),
                rig.wires().dialerAt(control()),
                countingTables(bridge.output(directory -> stored = directory, attestations::add)),
                rig.now());
        rig.wires().listen(control(), keying);
        if (next != null) {
            keying.rotateTo(next);
        }
    }

    private Keying.Output countingTables(Keying.Output output) {
        return new Keying.Output() {
            @Override
            public void tableChanged(ForwardingTable table, List<TrafficKey> retired) {
                tables++;
                output.tableChanged(table, retired);
            }

            @Override
            public void directoryChanged(SignedDirectory directory) {
                output.directoryChanged(directory);
            }

            @Override
            public void attested(Attestation attestation) {
                output.attested(attestation);
            }

            @Override
            public TrafficReport traffic(long startedNanos, long nowNanos) {
                return output.traffic(startedNanos, nowNanos);
            }
        };
    }

    /** How many tables its control plane has built. */
    public int tables() {
        return tables;
    }

    /** Another CEP with this one's state, which does not run yet. */
    Cep copyAt(Endpoint address) {
        Cep copy = new Cep(rig, binding.withControl(address), signer);
        copy.stored = stored;
        return copy;
    }

    /** Stores this as the next identity key, and asks for it to be bound. */
    public void rotateTo(Signer key) {
        next = key;
        keying.rotateTo(key);
    }

    /** Who a new process of this CEP would be. */
    public LocalCep self() {
        var membership = new Membership(
                binding.name(), binding.cepId(), "default", rig.authority().identity(), List.of(Rig.AUTHORITY));
        return new LocalCep(
                membership,
                signer,
                control(),
                rig.algorithms(),
                rig.random(),
                rig.random().nextLong());
    }

    public void reload() {
        keying.reconfigure(choices.protection(), rig.now());
    }

    public Verdict fromDevice(byte[] frame) {
        return bridge.outbound().process(frame, frame.length, rig.now(), rig.now());
    }

    /** A frame that has waited at the device's port. */
    public Verdict fromDevice(byte[] frame, long waitedMillis) {
        return bridge.outbound().process(frame, frame.length, rig.now() - waitedMillis * 1_000_000, rig.now());
    }

    public Verdict fromBus(byte[] frame) {
        return bridge.inbound().process(frame, frame.length, rig.now(), rig.now());
    }

    /** What goes onto the bus when the device sends this. */
    public List<byte[]> send(byte[] frame) {
        fromDevice(frame);
        return takeSent();
    }

    /** The one envelope for this frame. */
    public byte[] seal(byte[] frame) {
        List<byte[]> envelopes = send(frame);
        assertThat(envelopes).hasSize(1);
        return envelopes.getFirst();
    }

    /** What reaches the device when these come from the bus. */
    public List<byte[]> receive(List<byte[]> frames) {
        frames.forEach(this::fromBus);
        return takeDelivered();
    }

    public List<byte[]> takeSent() {
        return take(sent);
    }

    public List<byte[]> takeDelivered() {
        return take(delivered);
    }

    /** Replaces the two ports. */
    public void plug(FrameSink newBus, FrameSink newDevice) {
        bus = newBus;
        device = newDevice;
    }

    public long count(Verdict verdict) {
        return bridge.count(verdict);
    }

    public KeyingStatus status() {
        return keying.status(rig.now());
    }

    public List<Alarm.Kind> alarms() {
        return status().alarms().stream().map(Alarm::kind).toList();
    }

    public long address() {
        return binding.devices().getFirst().bits();
    }

    public Endpoint control() {
        return binding.control();
    }

    public Binding binding() {
        return binding;
    }

    public Signer signer() {
        return signer;
    }

    public List<Attestation> attestations() {
        return attestations;
    }

    public Choices choices() {
        return choices;
    }

    public SignedDirectory stored() {
        return stored;
    }

    public Bridge bridge() {
        return bridge;
    }

    public Keying keying() {
        return keying;
    }

    void tick() {
        if (keying != null) {
            keying.setBusMtu(bridge.snapshots().busMtu());
            keying.tick(rig.now());

            catchUp();
        }
    }

    private List<byte[]> take(List<byte[]> frames) {
        catchUp();
        List<byte[]> taken = List.copyOf(frames);
        frames.clear();
        return taken;
    }

    /** Lets the workers finish, and the data threads attend to what they hold. */
    private void catchUp() {
        do {
            while (!jobs.isEmpty()) {
                jobs.remove().run();
            }
            bridge.outbound().idle(rig.now());
            bridge.inbound().idle(rig.now());
        } while (!jobs.isEmpty());
    }
}
