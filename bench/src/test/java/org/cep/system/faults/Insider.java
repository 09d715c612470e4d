package org.cep.system.faults;

import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import org.cep.appliance.config.ConfigFile;
import org.cep.appliance.state.CepState;
import org.cep.bench.lab.Box;
import org.cep.core.control.Timing;
import org.cep.core.control.TrafficReport;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.envelope.Envelope;
import org.cep.core.envelope.TrafficKey;
import org.cep.core.frame.Frame;
import org.cep.core.keying.Keying;
import org.cep.core.keys.Attestation;
import org.cep.core.keys.LocalCep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.KeyHolder;
import org.cep.core.table.ForwardingTable;
import org.cep.core.table.Source;
import org.cep.host.net.ControlNetwork;

/** Takes a stopped CEP's place with its state folder, and so is granted the keys that it would be. */
final class Insider implements Keying.Output, AutoCloseable {
    private final ControlNetwork network = new ControlNetwork(Throwable::printStackTrace);
    private volatile ForwardingTable table = ForwardingTable.EMPTY;

    Insider(Box stopped) {
        SecureRandom random = new SecureRandom();
        CepState.Stored stored = CepState.at(stopped.state()).load(Algorithms.standard(), random);
        LocalCep self = new LocalCep(
                stored.membership(),
                stored.signer(),
                stopped.endpoint(),
                Algorithms.standard(),
                random,
                random.nextLong());
        Keying keying = new Keying(
                self,
                stored.directory(),
                ConfigFile.read(stopped.config()).protection(),
                network,
                this,
                System.nanoTime());
        // The control thread starts here, and stays in that host's namespace.
        stopped.host().inside(() -> {
            network.listen(stopped.endpoint(), keying);
            network.every(Timing.TICK_NANOS, () -> keying.tick(System.nanoTime()));
            return true;
        });
    }

    /** A changed copy of a peer's readable envelope, if its key has been granted. */
    Optional<byte[]> forge(byte[] genuine) {
        Frame frame = new Frame().wrap(genuine, genuine.length);
        Envelope envelope = new Envelope();
        return envelope.wrap(frame) && table.source(frame.source()) instanceof Source.Remote publisher
                ? Optional.ofNullable(publisher.key(envelope.keyId()))
                        .map(key -> new KeyHolder(key).seal(altered(genuine)))
                : Optional.empty();
    }

    /** Were a forgery to move the replay window to this counter, the genuine frames would fall far behind it. */
    private static byte[] altered(byte[] genuine) {
        return Frames.flipped(genuine, 8 * (KeyHolder.header(genuine) + KeyHolder.COUNTER + 1));
    }

    @Override
    public void tableChanged(ForwardingTable next, List<TrafficKey> retired) {
        table = next;
    }

    @Override
    public void directoryChanged(SignedDirectory directory) {}

    @Override
    public TrafficReport traffic(long startedNanos, long nowNanos) {
        return new TrafficReport(List.of(), true, 0);
    }

    @Override
    public void attested(Attestation attestation) {}

    @Override
    public void close() {
        network.close();
    }
}
