package org.cep.core.bypass;

import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.cep.core.bypass.Formula.Expression;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.IpHeader;

/**
 * How nftables reads frames of one shape at a port's ingress hook. By then Linux has taken the VLAN tag out, so
 * {@code @nh} and {@code meta length} start behind the EtherType, while {@code @ll} shows the header with its tag.
 */
record ShapeReading(Shape shape, boolean tagged) {
    /** Older kernels keep a payload's offset in one byte. */
    private static final int MAX_OFFSET = 255;

    private static final Expression LENGTH = new Expression("meta length", Shape.MAX_PAYLOAD, "");

    /** Can be read only if the frame holds a whole IP packet. */
    private static final Expression PROTOCOL = new Expression("meta l4proto", 0xFF, "");

    private static final Values TAGS = anyOf(EtherType.VLAN, EtherType.SERVICE_VLAN);

    String name() {
        return (tagged ? "tagged-" : "") + shape.name().toLowerCase(Locale.ROOT);
    }

    /** Holds for exactly the frames of this shape, given that they have the {@link #etherType}. */
    Formula gate() {
        return switch (shape) {
            case PLAIN -> atLeast(LENGTH, 0);
            case STREAM ->
                IntStream.iterate(0, length -> length <= Shape.MAX_PAYLOAD, length -> length + Shape.LENGTH_STEP)
                        .mapToObj(length -> Formula.of(
                                        payload(2, 2, -1), Values.between(length, length + Shape.LENGTH_STEP - 1))
                                .and(Formula.of(
                                        LENGTH,
                                        Values.between(Shape.STREAM_HEADER, length + Shape.SHORTEST_ENVELOPE - 1))))
                        .reduce(Formula.NEVER, Formula::or);
            default ->
                atLeast(LENGTH, 0)
                        .and(Formula.of(PROTOCOL, protocols()))
                        .and(
                                shape.ipVersion == 4
                                        ? is(payload(0, 1, -1), 0x45).and(is(payload(6, 2, 0x3FFF), 0))
                                        : Formula.of(payload(6, 1, -1), protocols()))
                        .and(byTransportHeader(size -> Formula.of(ipLength(), ipHolds(size))));
        };
    }

    Formula etherType() {
        Values types = switch (shape) {
            case PLAIN ->
                TAGS.union(anyOf(
                                EtherType.HSR,
                                EtherType.ENVELOPE,
                                EtherType.GOOSE,
                                EtherType.SV,
                                EtherType.IPV4,
                                EtherType.IPV6))
                        .complement()
                        .intersection(Values.between(tagged ? Shape.FIRST_ETHER_TYPE : 0, 0xFFFF));
            case STREAM -> anyOf(EtherType.GOOSE, EtherType.SV);
            default -> anyOf(shape.ipVersion == 4 ? EtherType.IPV4 : EtherType.IPV6);
        };
        return (tagged ? Formula.of(header(Frame.ADDRESSES, 2, -1), TAGS) : Formula.ALWAYS)
                .and(Formula.of(type(), types));
    }

    /** Among frames of this shape, holds for those that satisfy the condition. */
    Formula of(Condition condition) {
        return switch (condition) {
            case Condition.Test(FieldReader.OfField(Field field), Values values) -> field(field, values);
            case Condition.Test(FieldReader.OfBytes bytes, Values values) -> bytes(bytes, values);
            case Condition.Junction(boolean all, List<Condition> parts) -> {
                Formula sofar = Formula.of(all);
                for (Condition part : parts) {
                    sofar = all ? sofar.and(of(part)) : sofar.or(of(part));
                }
                yield sofar;
            }
        };
    }

    private Formula field(Field field, Values values) {
        boolean stream = shape == Shape.STREAM;
        Formula absent = Formula.of(values.contains(Frame.ABSENT));
        return switch (field) {
            case ETHERTYPE -> Formula.of(type(), values).touching(etherType());
            case VLAN_ID -> tagged ? Formula.of(header(Frame.HEADER, 2, 0x0FFF), values) : absent;
            case VLAN_PRIORITY -> tagged ? Formula.of(header(Frame.HEADER, 1, -1), topBits(values, 3)) : absent;
            case IP_VERSION -> Formula.of(values.contains(shape.ipVersion));
            case IP_PROTOCOL ->
                shape == Shape.OTHER4
                        ? Formula.of(PROTOCOL, values.intersection(protocols()))
                        : Formula.of(values.contains(shape.ipProtocol));
            case IP_FRAGMENT, IP_OPTIONS -> shape.isIp() ? Formula.of(values.contains(0)) : absent;
            case SOURCE_PORT -> shape.hasPorts() ? Formula.of(payload(ipHeader(), 2, -1), values) : absent;
            case DESTINATION_PORT -> shape.hasPorts() ? Formula.of(payload(ipHeader() + 2, 2, -1), values) : absent;
            case ICMP_TYPE ->
                shape == Shape.ICMP4 || shape == Shape.ICMP6 ? Formula.of(payload(ipHeader(), 1, -1), values) : absent;
            case APPID -> stream ? Formula.of(payload(0, 2, -1), values) : absent;
            case SIMULATED -> stream ? Formula.of(payload(4, 1, -1), topBits(values, 1)) : absent;
            case NAME_LENGTH, PDU_SIMULATED -> stream ? streamName() : absent;
            case SHAPED -> Formula.of(values.contains(1));
        };
    }

    private Formula bytes(FieldReader.OfBytes probe, Values values) {
        Formula absent = Formula.of(values.contains(Frame.ABSENT));
        int inPayload = probe.offset() - (probe.anchor() == OffsetBase.FRAME ? headerLength() : 0);
        return switch (probe.anchor()) {
            case FRAME, PAYLOAD ->
                within(
                        LENGTH,
                        Values.between(Math.max(0, inPayload + probe.size()), Integer.MAX_VALUE),
                        inPayload < 0
                                ? header(probe.offset(), probe.size(), probe.mask())
                                : payload(inPayload, probe.size(), probe.mask()),
                        values);
            case IP_PAYLOAD -> shape.isIp() ? inPacket(0, probe, values) : absent;
            case DATA -> shape.hasPorts() ? byTransportHeader(size -> inPacket(size, probe, values)) : absent;
            case NAME -> shape == Shape.STREAM ? streamName() : absent;
        };
    }

    private Formula inPacket(int skipped, FieldReader.OfBytes probe, Values values) {
        int offset = skipped + probe.offset();
        return within(
                ipLength(),
                ipHolds(offset + probe.size()),
                payload(ipHeader() + offset, probe.size(), probe.mask()),
                values);
    }

    /** Tests bytes that are there only if a length is enough. */
    private static Formula within(Expression length, Values enough, Expression bytes, Values values) {
        Formula value =
                Formula.of(bytes, values.complement()).lines().isEmpty() ? Formula.ALWAYS : Formula.of(bytes, values);
        Formula lacking = Formula.of(length, enough.complement());
        Formula present =
                lacking.lines().isEmpty() ? value : Formula.of(length, enough).and(value);
        return values.contains(Frame.ABSENT) ? present.or(lacking) : present;
    }

    /** One alternative for each size that the TCP, UDP or ICMP header can have. */
    private Formula byTransportHeader(IntFunction<Formula> givenSize) {
        if (shape.ipProtocol != IpHeader.TCP) {
            return givenSize.apply(Shape.TRANSPORT_HEADER);
        }
        return IntStream.rangeClosed(5, 15)
                .mapToObj(words ->
                        is(payload(ipHeader() + 12, 1, 0xF0), words << 4).and(givenSize.apply(words * 4)))
                .reduce(Formula.NEVER, Formula::or);
    }

    private Values protocols() {
        return shape == Shape.OTHER4
                ? anyOf(IpHeader.TCP, IpHeader.UDP, IpHeader.ICMP).complement()
                : anyOf(shape.ipProtocol);
    }

    private Expression ipLength() {
        return payload(shape.ipVersion == 4 ? 2 : 4, 2, -1);
    }

    /** The values of {@link #ipLength} with which so many bytes follow the IP header. */
    private Values ipHolds(int size) {
        return Values.between(shape.ipVersion == 4 ? ipHeader() + size : size, Integer.MAX_VALUE);
    }

    private int ipHeader() {
        return shape.ipVersion == 4 ? 20 : 40;
    }

    private int headerLength() {
        return Frame.HEADER + (tagged ? Frame.VLAN_TAG : 0);
    }

    private Expression type() {
        return header(headerLength() - 2, 2, -1);
    }

    private static Formula streamName() {
        return atLeast(
                new Expression("name", 0, "nftables cannot find a gocb-ref or sv-id, which lies at no fixed place"), 0);
    }

    private static Expression header(int offset, int size, long mask) {
        return raw("ll", offset, size, mask);
    }

    private static Expression payload(int offset, int size, long mask) {
        return raw("nh", offset, size, mask);
    }

    private static Expression raw(String base, int offset, int size, long mask) {
        long whole = (1L << (size * Byte.SIZE)) - 1;
        return new Expression(
                "@%s,%s,%s".formatted(base, offset * Byte.SIZE, size * Byte.SIZE)
                        + ((mask & whole) == whole ? "" : " & 0x%x".formatted(mask)),
                mask & whole,
                offset > MAX_OFFSET ? "nftables reads only up to offset " + MAX_OFFSET + " behind the EtherType" : "");
    }

    /** The bytes whose highest bits are one of these numbers. */
    private static Values topBits(Values numbers, int bits) {
        return anyOf(IntStream.range(0, 0x100)
                .filter(value -> numbers.contains(value >> (Byte.SIZE - bits)))
                .toArray());
    }

    private static Formula is(Expression expression, int value) {
        return Formula.of(expression, anyOf(value));
    }

    private static Formula atLeast(Expression expression, int value) {
        return Formula.of(expression, Values.between(value, expression.max()));
    }

    private static Values anyOf(int... numbers) {
        return IntStream.of(numbers)
                .mapToObj(number -> Values.between(number, number))
                .reduce(Values.NONE, Values::union);
    }
}
