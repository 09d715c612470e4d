package org.cep.authority.rules;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.LearnedStream;
import org.cep.core.directory.Publication;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamName;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.directory.StreamPublishers;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.WireWriter;

/**
 * A stream of the policy, or a learned one, as far as a rule can see it.
 *
 * @param receivers the subscribers' CEPs; for a learned stream, all
 * @param ceiling the latest stage that the stream can be in
 */
record KnownStream(
        String name,
        StreamAddress address,
        Bytes reference,
        Binding publisher,
        List<MacAddress> sources,
        Collection<Binding> receivers,
        Stage ceiling) {
    static final int UNTAGGED = -1;

    private static final int USUAL_PRIORITY = 4;
    private static final int MAX_SOURCES = 8;

    static List<KnownStream> of(Directory directory) {
        List<KnownStream> streams = new ArrayList<>();
        for (StreamPolicy stream : directory.streams()) {
            directory
                    .byIed(stream.publisher())
                    .map(directory::withPartner)
                    .orElse(List.of())
                    .forEach(publisher -> streams.add(new KnownStream(
                            stream.name(),
                            stream.address(),
                            Bytes.of(stream.reference().getBytes(StandardCharsets.UTF_8)),
                            publisher,
                            publisher.devices().stream().limit(MAX_SOURCES).toList(),
                            stream.subscribers().stream()
                                    .flatMap(ied -> directory.byIed(ied).stream())
                                    .flatMap(cep -> directory.withPartner(cep).stream())
                                    .filter(cep -> cep.lan().meets(publisher.lan()))
                                    .distinct()
                                    .toList(),
                            stream.stage())));
        }
        Map<StreamName, StreamPublishers.Entry> publishers = StreamPublishers.of(directory);
        for (LearnedStream stream : directory.learned()) {
            StreamPublishers.Entry entry = publishers.get(stream.name());
            if (entry != null && entry.policy().isEmpty()) {
                Publication seen = stream.seen();
                directory
                        .withPartner(entry.ceps().getFirst())
                        .forEach(publisher -> streams.add(new KnownStream(
                                stream.name().toString(),
                                seen.address(),
                                seen.text(),
                                publisher,
                                List.of(seen.device()),
                                directory.bindings().stream()
                                        .filter(cep -> cep.lan().meets(publisher.lan()))
                                        .toList(),
                                entry.ceiling())));
            }
        }
        streams.sort(Comparator.comparing(KnownStream::name));
        return streams;
    }

    /** A frame of the stream with its addresses and name, and no data. */
    Frame frame(MacAddress source, int vlan) {
        byte[] name = element(0x80, reference.array());
        byte[] apdu = address.etherType() == EtherType.GOOSE
                ? element(0x61, name)
                : element(0x60, element(0xA2, element(0x30, name)));
        WireWriter out = new WireWriter().u48(address.destination().bits()).u48(source.bits());
        if (vlan != UNTAGGED) {
            out.i32(EtherType.VLAN << 16 | USUAL_PRIORITY << 13 | vlan);
        }
        int length = 8 + apdu.length;
        byte[] bytes = out.i32(address.etherType() << 16 | Math.max(0, address.appId()))
                .u48((long) length << 32)
                .fixed(apdu)
                .toArray();
        return new Frame().wrap(bytes, bytes.length);
    }

    private static byte[] element(int tag, byte[] value) {
        return new WireWriter()
                .i32(tag << 24 | 0x82 << 16 | value.length)
                .fixed(value)
                .toArray();
    }
}
