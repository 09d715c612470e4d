package org.cep.core.meter;

import java.util.Arrays;
import org.cep.core.directory.Publication;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamName;
import org.cep.core.envelope.Drop;
import org.cep.core.envelope.Verdict;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.NameCursor;
import org.cep.core.frame.QuickHash;
import org.cep.core.table.Lookup;
import org.cep.core.table.NameCheck;
import org.cep.core.table.NameRow;
import org.cep.core.table.Source;
import org.cep.core.table.StreamRow;
import org.cep.core.wire.Bytes;

/**
 * Notes the imitations and the unlearned streams of one direction, on its data thread and after each frame has left. Only
 * the first frame of each allocates, and a frame of a learned stream from its own CEP leaves no trace.
 */
final class Sightings {
    final SightingTable unlearned;
    final SightingTable imitations;
    private final NameCursor cursor = new NameCursor();

    Sightings() {
        this(new SightingTable(2048), new SightingTable(64));
    }

    private Sightings(SightingTable unlearned, SightingTable imitations) {
        this.unlearned = unlearned;
        this.imitations = imitations;
    }

    /** One that adds to the same tables. */
    Sightings forAnotherThread() {
        return new Sightings(unlearned, imitations);
    }

    void record(Lookup lookup, Verdict verdict, long nowNanos) {
        NameCheck names = lookup.names();
        if (!names.wasChecked()) {
            return;
        }
        long device = lookup.frame().source();
        NameRow foreign = names.foreign();
        StreamRow row = lookup.stream();
        if (foreign != null) {
            long id = QuickHash.mix(
                    QuickHash.mix(QuickHash.mix(0, device), foreign.name().scope()),
                    foreign.name().text().hashCode());
            if (imitations.isNew(id, nowNanos)) {
                imitations.add(new Sighting(id, new Sighting.ForeignName(foreign, new MacAddress(device)), nowNanos));
            }
        } else if (row != null
                && (lookup.source() instanceof Source.Remote remote
                        ? !row.isPublishedBy(remote.cepId())
                        : row.route() == null)) {
            long id = QuickHash.mix(device, row.id());
            if (imitations.isNew(id, nowNanos)) {
                imitations.add(new Sighting(id, new Sighting.ForeignAddress(row, new MacAddress(device)), nowNanos));
            }
        } else if (names.hasUnsettled() && !lookup.header().simulated() && !(verdict instanceof Drop)) {
            recordUnlearned(lookup, nowNanos);
        }
    }

    private void recordUnlearned(Lookup lookup, long nowNanos) {
        Frame frame = lookup.frame();
        int appId = lookup.header().appId();
        long seed = QuickHash.mix(QuickHash.mix(0, frame.source()), StreamName.scope(frame.etherType(), appId));
        cursor.start(frame);
        while (cursor.nextDeclared()) {
            int end = cursor.offset() + cursor.textLength();
            long id = QuickHash.of(seed, frame.bytes(), cursor.offset(), end);
            if (lookup.names().isUnsettled(cursor) && unlearned.isNew(id, nowNanos)) {
                var publication = new Publication(
                        new StreamAddress(frame.etherType(), new MacAddress(frame.destination()), appId),
                        Bytes.of(Arrays.copyOfRange(frame.bytes(), cursor.offset(), end)),
                        new MacAddress(frame.source()));
                unlearned.add(new Sighting(id, new Sighting.Unlearned(publication), nowNanos));
            }
        }
    }
}
