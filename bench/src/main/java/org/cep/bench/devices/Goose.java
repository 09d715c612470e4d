package org.cep.bench.devices;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.cep.core.frame.EtherType;

/**
 * One GOOSE message.
 *
 * @param changed when stNum last rose
 * @param values the data set's Boolean members; decoding passes over members of other types
 */
public record Goose(
        ControlBlock block,
        long timeAllowedToLiveMillis,
        Instant changed,
        long stNum,
        long sqNum,
        List<Boolean> values) {
    /** What stays the same in every message of a stream. */
    public record ControlBlock(StreamAddress address, String gocbRef, String dataSet, String goId, long confRev) {}

    private static final int BOOLEAN = 0x83;
    private static final int FRACTION_BITS = 24;
    private static final int ACCURATE_TO_A_MILLISECOND = 10;
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    public Goose {
        values = List.copyOf(values);
    }

    public byte[] encode() {
        long fraction = ((long) changed.getNano() << FRACTION_BITS) / NANOS_PER_SECOND;
        byte[] apdu = Ber.element(
                0x61,
                Ber.ofText(0x80, block.gocbRef()),
                Ber.ofInteger(0x81, timeAllowedToLiveMillis),
                Ber.ofText(0x82, block.dataSet()),
                Ber.ofText(0x83, block.goId()),
                Ber.ofFixed(0x84, changed.getEpochSecond() << 32 | fraction << 8 | ACCURATE_TO_A_MILLISECOND, 8),
                Ber.ofInteger(0x85, stNum),
                Ber.ofInteger(0x86, sqNum),
                Ber.ofFlag(0x87, false),
                Ber.ofInteger(0x88, block.confRev()),
                Ber.ofFlag(0x89, false),
                Ber.ofInteger(0x8A, values.size()),
                Ber.element(
                        0xAB,
                        values.stream().map(value -> Ber.ofFlag(BOOLEAN, value)).toArray(byte[][]::new)));
        return block.address().frame(EtherType.GOOSE, apdu);
    }

    /** Empty for any frame that is not well-formed GOOSE. */
    public static Optional<Goose> decode(byte[] frame, int length) {
        try {
            StreamAddress.Parsed parsed = StreamAddress.parse(frame, length, EtherType.GOOSE);
            return Optional.of(decode(parsed.address(), parsed.apdu().next(0x61)));
        } catch (Ber.Malformed e) {
            return Optional.empty();
        }
    }

    private static Goose decode(StreamAddress address, Ber pdu) throws Ber.Malformed {
        String gocbRef = pdu.next(0x80).text();
        long timeAllowedToLive = pdu.next(0x81).unsigned();
        String dataSet = pdu.next(0x82).text();
        String goId = pdu.nextIs(0x83) ? pdu.next().text() : "";
        Ber time = pdu.next(0x84);
        Instant changed =
                Instant.ofEpochSecond(time.unsigned(4), (time.unsigned(3) * NANOS_PER_SECOND) >>> FRACTION_BITS);
        long stNum = pdu.next(0x85).unsigned();
        long sqNum = pdu.next(0x86).unsigned();
        pdu.skipIf(0x87);
        long confRev = pdu.next(0x88).unsigned();
        pdu.skipIf(0x89);
        long members = pdu.next(0x8A).unsigned();
        List<Boolean> values = new ArrayList<>();
        for (Ber data = pdu.next(0xAB); data.hasMore(); members--) {
            if (data.nextIs(BOOLEAN)) {
                values.add(data.next().unsigned() != 0);
            } else {
                data.next();
            }
        }
        if (members != 0) {
            throw new Ber.Malformed();
        }
        ControlBlock block = new ControlBlock(address, gocbRef, dataSet, goId, confRev);
        return new Goose(block, timeAllowedToLive, changed, stNum, sqNum, values);
    }
}
