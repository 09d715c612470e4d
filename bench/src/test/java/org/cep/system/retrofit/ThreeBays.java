package org.cep.system.retrofit;

import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.cep.bench.devices.Goose;
import org.cep.bench.devices.SampledValues;
import org.cep.bench.devices.StreamAddress;
import org.cep.bench.lab.BoxSettings;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.BigEndian;
import org.cep.system.faults.Observed;

/** The station of config/three-bays.scd, written out apart from it so that the import is checked too. */
final class ThreeBays {
    static final Path ROOT = Path.of(System.getProperty("cep.root", ".")).toAbsolutePath();
    static final Path SCD = ROOT.resolve("config/three-bays.scd");

    /** Nothing here is timed, so the CEPs are spared the optimising compiler. */
    static final BoxSettings QUICK = Observed.QUICK;

    static final String MU = "Q1_MU";
    static final String Q1 = "Q1_RELAY";
    static final String Q2 = "Q2_RELAY";
    static final String Q3 = "Q3_RELAY";
    static final List<String> IEDS = List.of(MU, Q1, Q2, Q3);
    static final List<List<String>> BAYS = List.of(List.of(MU, Q1), List.of(Q2), List.of(Q3));

    static final Flow SAMPLES = new Flow(MU, "MU01/MSVCB01", 0x4001, List.of(Q1));
    static final Flow TRIP_1 = new Flow(Q1, "PROT/Trip", 1, List.of(MU, Q2, Q3));
    static final Flow TRIP_2 = new Flow(Q2, "PROT/Trip", 2, List.of(Q1, Q3));
    static final Flow TRIP_3 = new Flow(Q3, "PROT/Trip", 3, List.of(Q1, Q2));
    static final Flow EVENTS = new Flow(Q1, "PROT/Events", 4, List.of(Q3));
    static final List<Flow> FLOWS = List.of(SAMPLES, TRIP_1, TRIP_2, TRIP_3, EVENTS);

    private ThreeBays() {}

    /** One stream. Its frames are numbered through confRev, which GOOSE and SV both have in 32 bits. */
    record Flow(String publisher, String block, int appId, List<String> subscribers) {
        String name() {
            return publisher + "/" + block;
        }

        long destination() {
            return (isGoose() ? 0x010c_cd01_0000L : 0x010c_cd04_0000L) | (appId & 0xFF);
        }

        byte[] frame(long number) {
            return frameFrom(publisher, number);
        }

        byte[] frameFrom(String sender, long number) {
            StreamAddress address =
                    new StreamAddress(new MacAddress(destination()), mac(sender), StreamAddress.PRIORITY_TAG, appId);
            if (isGoose()) {
                String reference = publisher + block.replace("/", "/LLN0$GO$");
                return new Goose(
                                new Goose.ControlBlock(address, reference, "set", "id", number),
                                2000,
                                Instant.EPOCH,
                                number,
                                0,
                                List.of(true))
                        .encode();
            }
            List<SampledValues.Channel> channels = Collections.nCopies(8, new SampledValues.Channel(1, 0));
            return new SampledValues(
                            address,
                            List.of(new SampledValues.Sample("Q1_MU01", (int) (number % 4000), number, 2, channels)))
                    .encode();
        }

        /** The number of a frame that a relay would read as this stream's. */
        Optional<Long> number(byte[] frame, int length) {
            if (BigEndian.u48(frame, 0) != destination()) {
                return Optional.empty();
            }
            return isGoose()
                    ? Goose.decode(frame, length).map(goose -> goose.block().confRev())
                    : SampledValues.decode(frame, length)
                            .map(values -> values.samples().getFirst().confRev());
        }

        private boolean isGoose() {
            return appId < 0x4000;
        }
    }

    static MacAddress mac(String ied) {
        return new MacAddress(0x0200_0000_0101L + IEDS.indexOf(ied));
    }

    static BoxSettings behind(String ied) {
        return QUICK.withDevices(List.of(mac(ied)));
    }
}
