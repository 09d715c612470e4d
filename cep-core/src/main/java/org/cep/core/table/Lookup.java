package org.cep.core.table;

import org.cep.core.directory.Stage;
import org.cep.core.envelope.StreamOrder;
import org.cep.core.frame.Frame;
import org.cep.core.frame.MacAddress;
import org.cep.core.frame.QuickHash;
import org.cep.core.frame.StreamHeader;
import org.jspecify.annotations.Nullable;

/** A reusable view of one frame with what a table says of it. */
public final class Lookup {
    private static final byte[] BLANK = new byte[Frame.HEADER];

    private final Frame frame = new Frame();
    private final StreamHeader header = new StreamHeader();
    private final NameCheck names = new NameCheck(frame, header);
    private Source source = ForwardingTable.EMPTY.unbound();
    private @Nullable StreamRow stream;
    private @Nullable StreamRow leaving;
    private long flow;

    /** Bytes too few for a frame are taken for one with no addresses. */
    public Lookup of(ForwardingTable table, byte[] bytes, int length) {
        frame.wrap(length < Frame.HEADER ? BLANK : bytes, Math.max(length, Frame.HEADER));
        header.wrap(frame);
        flow = 0;
        source = table.source(frame.source());
        names.reset(table.names(), source);
        stream = frame.isStream() ? table.streams().find(frame, header) : null;
        leaving = frame.isStream() && stream == null ? table.leaving().find(frame, header) : null;
        return this;
    }

    /** One that outlasts the frame in hand. */
    public Lookup copy(ForwardingTable table) {
        return new Lookup().of(table, frame.copy(), frame.length());
    }

    public Frame frame() {
        return frame;
    }

    public StreamHeader header() {
        return header;
    }

    public Source source() {
        return source;
    }

    public NameCheck names() {
        return names;
    }

    /** Its stream, if the policy has it. */
    public @Nullable StreamRow stream() {
        return stream;
    }

    /**
     * Outside the policy, a frame's publisher is whoever has its source address. The address of a stream in an earlier stage
     * is no way in for the name of one that is enforced.
     */
    public boolean admitsPlain() {
        boolean admitted = admits().plain().isAdmitted()
                || (leaving != null && leaving.admits().plain().isAdmitted());
        return admitted && !(names.hasEnforced() && stream != null && stream.stage() != Stage.ENFORCE);
    }

    public boolean admitsSharedTags() {
        return admits().sharedTags().isAdmitted()
                || (leaving != null && leaving.admits().sharedTags().isAdmitted());
    }

    /** How a frame from our device is sent. Null if its stream is another's, or its destination has no CEP. */
    public @Nullable Route route(ForwardingTable table) {
        if (stream != null) {
            return stream.route();
        }
        if (MacAddress.isGroup(frame.destination())) {
            return leaving != null && leaving.route() != null ? leaving.route() : table.multicast();
        }
        return table.source(frame.destination()) instanceof Source.Remote remote ? remote.unicast() : null;
    }

    /** Tells this frame's flow from others: a GOOSE or SV stream, or else all that passes between two addresses. */
    public long flow() {
        if (flow == 0) {
            flow = frame.isStream()
                    ? StreamOrder.streamOf(frame, header)
                    : QuickHash.mix(QuickHash.mix(0, frame.source()), frame.destination());
        }
        return flow;
    }

    private Admits admits() {
        return stream != null ? stream.admits() : source.admits();
    }
}
