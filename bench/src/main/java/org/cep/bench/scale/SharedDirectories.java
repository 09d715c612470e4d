package org.cep.bench.scale;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.cep.core.control.Message;
import org.cep.core.directory.Announcement;
import org.cep.core.directory.AuthorityKey;
import org.cep.core.directory.Delta;
import org.cep.core.directory.Identity;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.wire.Bytes;

/**
 * The work that the subscribers share, since one machine cannot do it once for each. The first to get an announcement
 * checks its signature, and the first to get an update applies it; the rest only find that their bytes are the same.
 */
final class SharedDirectories {
    private static final int KEPT = 16;

    private final AuthorityKey key;
    private final Set<Announcement> verified = new HashSet<>();
    private final Deque<Applied> applied = new ArrayDeque<>();
    private final byte updateType;

    private record Applied(Bytes update, Bytes base, SignedDirectory result) {}

    SharedDirectories(AuthorityKey key, SignedDirectory any) {
        this.key = key;
        updateType = new Message.Update(new Delta(any.announcement(), Bytes.EMPTY, List.of())).encode()[0];
    }

    Identity authority() {
        return key.identity();
    }

    void verify(Announcement announcement) {
        if (!verified.contains(announcement)) {
            announcement.verify(key, SyntheticStation.ALGORITHMS);
            verified.add(announcement);
        }
    }

    boolean isUpdate(byte[] message) {
        return message.length > 0 && message[0] == updateType;
    }

    SignedDirectory apply(byte[] update, SignedDirectory held) {
        Bytes bytes = Bytes.of(update);
        for (Applied known : applied) {
            if (known.base.equals(held.digest()) && known.update.equals(bytes)) {
                return known.result;
            }
        }
        Delta delta = ((Message.Update) Message.decode(update)).delta();
        verify(delta.announcement());
        SignedDirectory result = delta.applyTo(
                delta.base().length() == 0 ? Map.of() : held.directory().entries());
        applied.addFirst(new Applied(bytes, held.digest(), result));
        if (applied.size() > KEPT) {
            applied.removeLast();
        }
        return result;
    }
}
