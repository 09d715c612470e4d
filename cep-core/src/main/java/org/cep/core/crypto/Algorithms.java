package org.cep.core.crypto;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The algorithms in good standing. It is a value, so that a simulation can bring cheap stand-ins. Names are found in
 * any letter case.
 *
 * @param signatures what a CEP's identity key may be
 * @param authorityOnly what the authority's key may be besides
 * @param identifications in rising order of level, and perhaps none
 */
public record Algorithms(
        List<FrameAlgorithm> frames,
        List<Kem> kems,
        List<SignatureScheme> signatures,
        List<SignatureScheme> authorityOnly,
        List<Identification> identifications) {
    public Algorithms {
        frames = List.copyOf(frames);
        kems = List.copyOf(kems);
        signatures = List.copyOf(signatures);
        authorityOnly = List.copyOf(authorityOnly);
        identifications = List.copyOf(identifications);
    }

    /** A table with no identification, and nothing for the authority alone. */
    public Algorithms(List<FrameAlgorithm> frames, List<Kem> kems, List<SignatureScheme> signatures) {
        this(frames, kems, signatures, List.of(), List.of());
    }

    /** What the product offers, out of the {@link Catalogue}. */
    public static Algorithms standard() {
        return Catalogue.OFFERED;
    }

    public Algorithms withFrames(List<FrameAlgorithm> others) {
        return new Algorithms(others, kems, signatures, authorityOnly, identifications);
    }

    public Optional<FrameAlgorithm> frame(String name) {
        return find(frames, name);
    }

    /** The row of this name or, if this host refuses that one, the first that hides a frame just as it would. */
    public Optional<FrameAlgorithm> frameOrEquivalent(String name) {
        return frame(name)
                .or(() -> standard()
                        .frame(name)
                        .flatMap(refused -> frames.stream()
                                .filter(row -> row.encrypts() == refused.encrypts() && row.signature() == null)
                                .findFirst()));
    }

    public Optional<Kem> kem(String name) {
        return find(kems, name);
    }

    /** Any scheme that can be verified, the authority's included. */
    public Optional<SignatureScheme> signature(String name) {
        return find(signatures, name).or(() -> find(authorityOnly, name));
    }

    /** A scheme that a CEP may have as its own. */
    public Optional<SignatureScheme> identity(String name) {
        return find(signatures, name);
    }

    /** Everything that the authority's key may be. */
    public List<SignatureScheme> authoritySignatures() {
        return Stream.concat(signatures.stream(), authorityOnly.stream()).toList();
    }

    public Optional<Identification> identification(String name) {
        return find(identifications, name);
    }

    /** The strongest identification that is no stronger than an identity key, or else the weakest. */
    public Optional<Identification> identificationFor(SignatureScheme identity) {
        return identifications.stream()
                .reduce((weaker, next) ->
                        next.profile().level() <= identity.profile().level() ? next : weaker);
    }

    /** Every name that a CEP may be set to, once, in the table's order. */
    public Set<String> names() {
        Set<String> names = new LinkedHashSet<>();
        frames.forEach(row -> names.add(row.name()));
        kems.forEach(row -> names.add(row.name()));
        signatures.forEach(row -> names.add(row.name()));
        return Collections.unmodifiableSet(names);
    }

    private static <A extends Algorithm> Optional<A> find(List<A> rows, String name) {
        return rows.stream().filter(row -> row.name().equalsIgnoreCase(name)).findFirst();
    }
}
