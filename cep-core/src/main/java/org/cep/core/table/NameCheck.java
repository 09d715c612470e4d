package org.cep.core.table;

import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamName;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.Frame;
import org.cep.core.frame.NameCursor;
import org.cep.core.frame.StreamHeader;
import org.jspecify.annotations.Nullable;

/**
 * What the table says of all the names in one frame. They are read once, and only when asked for, so that a frame which is
 * dropped anyway costs nothing here.
 */
public final class NameCheck {
    private final NameCursor cursor = new NameCursor();
    private final Frame frame;
    private final StreamHeader header;
    private NameTable table = NameTable.EMPTY;
    private Source source = ForwardingTable.EMPTY.unbound();
    private boolean done;
    private @Nullable NameRow foreign;
    private boolean unsettled;
    private boolean enforced;

    NameCheck(Frame frame, StreamHeader header) {
        this.frame = frame;
        this.header = header;
    }

    /** The views are on another frame. */
    void reset(NameTable names, Source from) {
        table = names;
        source = from;
        done = false;
        foreign = null;
        unsettled = false;
        enforced = false;
    }

    /** A name that the CEP of the frame's source may not send; of several, one in the latest stage. */
    public @Nullable NameRow foreign() {
        check();
        return foreign;
    }

    /** Whether the frame got far enough for its names to be read, and is from a CEP's device. */
    public boolean wasChecked() {
        return done && (source instanceof Source.Own || source instanceof Source.Remote);
    }

    /** Whether the frame declares a name that the directory has yet to learn. */
    public boolean hasUnsettled() {
        check();
        return unsettled;
    }

    /** Whether the directory has yet to learn this name, which is the one that a cursor on the frame is at. */
    public boolean isUnsettled(NameCursor name) {
        int length = name.textLength();
        NameRow row = find(name.offset(), length);
        return length > 0 && length <= NameCursor.MAX_NAME && (row == null || !row.settled());
    }

    /** Whether a GOOSE frame has, behind the first gocbRef, which is all that rules see, that of an enforced stream. */
    public boolean hidesEnforced() {
        if (frame.etherType() != EtherType.GOOSE || !cursor.start(frame).nextDeclared()) {
            return false;
        }
        NameRow first = find(cursor.offset(), cursor.textLength());
        while (cursor.nextDeclared() || cursor.nextPossible()) {
            NameRow row = find(cursor.offset(), cursor.textLength());
            if (row != null && !row.equals(first) && row.stage() == Stage.ENFORCE) {
                return true;
            }
        }
        return false;
    }

    /** Whether any name is of a stream that this CEP enforces. */
    boolean hasEnforced() {
        check();
        return enforced;
    }

    private void check() {
        if (!done && frame.isStream()) {
            done = true;
            cursor.start(frame);
            while (cursor.nextDeclared()) {
                unsettled |= !consider();
            }
            while (!table.isEmpty() && cursor.nextPossible()) {
                consider();
            }
        }
    }

    /** Returns whether the name at the cursor is settled. */
    private boolean consider() {
        NameRow row = find(cursor.offset(), cursor.textLength());
        if (row == null) {
            return false;
        }
        enforced |= row.stage() == Stage.ENFORCE;
        boolean allowed = source instanceof Source.Remote remote
                ? row.allows(remote.cepId())
                : source instanceof Source.Own && row.allows(table.cepId());
        if (!allowed && (foreign == null || foreign.stage().compareTo(row.stage()) < 0)) {
            foreign = row;
        }
        return row.settled();
    }

    private @Nullable NameRow find(int offset, int length) {
        return table.find(StreamName.scope(frame.etherType(), header.appId()), frame.bytes(), offset, offset + length);
    }
}
