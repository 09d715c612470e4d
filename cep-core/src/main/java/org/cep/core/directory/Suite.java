package org.cep.core.directory;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.cep.core.crypto.Algorithm;
import org.cep.core.crypto.Algorithms;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/** Names of algorithms, by the job that they do. ML-DSA can have two jobs, and is named for each. */
public record Suite(List<String> frames, List<String> kems, List<String> identities) {
    public static final Suite EMPTY = new Suite(List.of(), List.of(), List.of());
    private static final int MAX_NAMES = 64;

    /** A job, under the name of its setting. */
    public enum Kind {
        ALGORITHM,
        KEM,
        IDENTITY;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static Suite of(Function<Kind, List<String>> names) {
        return new Suite(names.apply(Kind.ALGORITHM), names.apply(Kind.KEM), names.apply(Kind.IDENTITY));
    }

    /** Everything that a CEP of this release may use. */
    public static Suite of(Algorithms table) {
        return new Suite(names(table.frames()), names(table.kems()), names(table.signatures()));
    }

    public static List<String> names(List<? extends Algorithm> algorithms) {
        return algorithms.stream().map(Algorithm::name).toList();
    }

    static Suite read(WireReader in) {
        return of(_ -> in.list(MAX_NAMES, WireReader::text));
    }

    WireWriter write(WireWriter out) {
        return out.list(frames, WireWriter::text).list(kems, WireWriter::text).list(identities, WireWriter::text);
    }

    public List<String> get(Kind kind) {
        return switch (kind) {
            case ALGORITHM -> frames;
            case KEM -> kems;
            case IDENTITY -> identities;
        };
    }

    /** Those of our names that the other has too, in our order. */
    public Suite within(Suite other) {
        return of(kind -> get(kind).stream().filter(other.get(kind)::contains).toList());
    }
}
