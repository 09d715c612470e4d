package org.cep.core.directory;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Problem;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * What turns one directory into another.
 *
 * @param base the digest of the directory that it applies to, or empty if it stands alone
 * @param changes entries to put; an empty value removes its key
 */
public record Delta(Announcement announcement, Bytes base, List<Map.Entry<String, Bytes>> changes) {
    public static Delta whole(SignedDirectory target) {
        return new Delta(
                target.announcement(),
                Bytes.EMPTY,
                List.copyOf(target.directory().entries().entrySet()));
    }

    public static Delta between(SignedDirectory base, SignedDirectory target) {
        return of(base.digest(), changedKeys(base.directory(), target.directory()), target);
    }

    /** For a base that differs from the target in no entries but these. */
    public static Delta of(Bytes base, Collection<String> keys, SignedDirectory target) {
        Map<String, Bytes> after = target.directory().entries();
        return keys.size() < after.size()
                ? new Delta(
                        target.announcement(),
                        base,
                        keys.stream()
                                .map(key -> Map.entry(key, after.getOrDefault(key, Bytes.EMPTY)))
                                .toList())
                : whole(target);
    }

    /** The entries that were added, changed or removed. */
    public static List<String> changedKeys(Directory base, Directory target) {
        Map<String, Bytes> before = base.entries();
        Map<String, Bytes> after = target.entries();
        return Stream.concat(
                        after.entrySet().stream()
                                .filter(entry -> !entry.getValue().equals(before.get(entry.getKey())))
                                .map(Map.Entry::getKey),
                        before.keySet().stream().filter(key -> !after.containsKey(key)))
                .toList();
    }

    public static Delta read(WireReader in) {
        return new Delta(
                Announcement.read(in),
                in.blob(),
                in.list(Directory.MAX_ENTRIES, item -> Map.entry(item.text(), item.blob())));
    }

    public WireWriter write(WireWriter out) {
        return announcement
                .write(out)
                .blob(base)
                .list(changes, (item, change) -> item.text(change.getKey()).blob(change.getValue()));
    }

    /** The announced directory. The caller has checked the announcement's signature. */
    public SignedDirectory applyTo(Map<String, Bytes> baseEntries) {
        Map<String, Bytes> entries = new TreeMap<>(baseEntries);
        for (var change : changes) {
            entries.compute(change.getKey(), (_, _) -> change.getValue().length() == 0 ? null : change.getValue());
        }
        Directory directory = new Directory(announcement.bus(), announcement.serial(), entries);
        if (!directory.digest().equals(announcement.digest())
                || directory.successions().size() != announcement.generation()) {
            throw new Problem("directory " + announcement.serial() + " is not what the authority signed");
        }
        return new SignedDirectory(announcement, directory);
    }
}
