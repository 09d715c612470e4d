package org.cep.core.bypass;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.cep.core.wire.BigEndian;

/** Turns every kind of {@link Match} into tests of numbers. */
final class MatchCompiler {
    private MatchCompiler() {}

    static Condition of(Match match) {
        return switch (match) {
            case Match.All(List<Match> parts) ->
                Condition.and(parts.stream().map(MatchCompiler::of).toList());
            case Match.Any(List<Match> parts) ->
                Condition.or(parts.stream().map(MatchCompiler::of).toList());
            case Match.Not(Match part) -> of(part).negate();
            case Match.Range(Field field, int low, int high) -> range(field, low, high);
            case Match.Mac mac ->
                word(
                        OffsetBase.FRAME,
                        mac.end() == Match.End.SOURCE ? 6 : 0,
                        6,
                        mac.address().bits(),
                        mac.mask().bits());
            case Match.Prefix prefix -> prefix(prefix);
            case Match.StreamName name -> name(name);
            case Match.Bytes(OffsetBase anchor, int offset, String value, String mask) ->
                bytes(
                        anchor,
                        offset,
                        HexFormat.of().parseHex(value),
                        HexFormat.of().parseHex(mask));
        };
    }

    private static Condition range(Field field, int low, int high) {
        return new Condition.Test(new FieldReader.OfField(field), Values.between(low, high));
    }

    private static Condition prefix(Match.Prefix prefix) {
        byte[] network = prefix.network().getAddress();
        byte[] mask = new byte[network.length];
        for (int i = 0; i < mask.length; i++) {
            mask[i] = (byte) (0xFF00 >> Math.clamp(prefix.length() - 8L * i, 0, 8));
        }
        int version = network.length == 4 ? 4 : 6;
        int source = version == 4 ? 12 : 8;
        int offset = prefix.end() == Match.End.SOURCE ? source : source + network.length;
        return Condition.and(
                List.of(range(Field.IP_VERSION, version, version), bytes(OffsetBase.PAYLOAD, offset, network, mask)));
    }

    private static Condition name(Match.StreamName name) {
        byte[] text = name.text().getBytes(StandardCharsets.US_ASCII);
        byte[] mask = new byte[text.length];
        Arrays.fill(mask, (byte) 0xFF);
        return Condition.and(List.of(
                range(Field.ETHERTYPE, name.etherType(), name.etherType()),
                range(Field.NAME_LENGTH, text.length, name.prefix() ? Integer.MAX_VALUE : text.length),
                bytes(OffsetBase.NAME, 0, text, mask)));
    }

    private static Condition bytes(OffsetBase anchor, int offset, byte[] value, byte[] mask) {
        List<Condition> words = new ArrayList<>();
        for (int at = 0; at < value.length; at += FieldReader.OfBytes.MAX_SIZE) {
            int size = Math.min(FieldReader.OfBytes.MAX_SIZE, value.length - at);
            words.add(word(anchor, offset + at, size, number(value, at, size), number(mask, at, size)));
        }
        return Condition.and(words);
    }

    private static Condition word(OffsetBase anchor, int offset, int size, long value, long mask) {
        long whole = (1L << (size * Byte.SIZE)) - 1;
        long free = whole & ~mask;
        long low = value & mask;
        // A mask that frees only the lowest bits is a range, so that prefixes of every length share one probe.
        return (free & (free + 1)) == 0
                ? new Condition.Test(
                        new FieldReader.OfBytes(anchor, offset, size, whole), Values.between(low, low + free))
                : new Condition.Test(new FieldReader.OfBytes(anchor, offset, size, mask), Values.between(low, low));
    }

    private static long number(byte[] bytes, int at, int size) {
        long number = 0;
        for (int i = 0; i < size; i++) {
            number = number << Byte.SIZE | BigEndian.u8(bytes, at + i);
        }
        return number;
    }
}
