package org.cep.appliance.evidence;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.stream.Stream;
import org.cep.core.envelope.Piece;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.WireWriter;
import org.jspecify.annotations.Nullable;

/**
 * The pieces that claim to be one frame. A CEP tells forged pieces by their tags; without the key, the only way is to
 * keep every differing copy and see which combination the signature fits.
 */
final class PieceCandidates {
    /** Of one piece. */
    static final int MAX_VERSIONS = 16;

    static final int MAX_TRIES = 256;

    /** One body that was seen for a piece, and the frames of the capture that brought it and are not accounted for. */
    private static final class Version {
        final Bytes body;
        final Queue<Long> numbers = new ArrayDeque<>(1);

        Version(Bytes body) {
            this.body = body;
        }
    }

    /** Decides on a joined body, and returns whether that settles its pieces. */
    interface Judge {
        boolean settles(byte[] body, List<Long> numbers);
    }

    private final List<List<Version>> places;
    private final List<Long> crowdedOut = new ArrayList<>();
    private byte @Nullable [] refused;
    private int failures;
    private boolean solved;

    PieceCandidates(int pieces) {
        places = Stream.<List<Version>>generate(ArrayList::new).limit(pieces).toList();
    }

    void add(Piece piece, long number, Judge judge) {
        List<Version> place = places.get(piece.index());
        Version version = place.stream()
                .filter(seen -> seen.body.equals(piece.body()))
                .findFirst()
                .orElse(null);
        if (version == null) {
            if (place.size() == MAX_VERSIONS) {
                crowdedOut.add(number);
                return;
            }
            version = new Version(piece.body());
            place.add(version);
        }
        version.numbers.add(number);
        // With a copy already waiting, every combination with this body has been tried.
        if (version.numbers.size() == 1 && places.stream().noneMatch(List::isEmpty)) {
            search(new ArrayList<>(), piece.index(), version, judge);
        }
    }

    /** The frames of the capture that belong to no settled frame. */
    List<Long> leftOver() {
        return Stream.concat(
                        places.stream().flatMap(List::stream).flatMap(version -> version.numbers.stream()),
                        crowdedOut.stream())
                .sorted()
                .toList();
    }

    boolean isFinished() {
        return crowdedOut.isEmpty() && places.stream().allMatch(List::isEmpty);
    }

    /** A body that the judge refused, if every combination was tried or the genuine one was found. */
    Optional<byte[]> refused() {
        return Optional.ofNullable(refused).filter(_ -> solved || (crowdedOut.isEmpty() && failures < MAX_TRIES));
    }

    private boolean search(List<Version> chosen, int newPlace, Version newcomer, Judge judge) {
        if (chosen.size() == places.size()) {
            return attempt(chosen, judge);
        }
        for (Version version : chosen.size() == newPlace ? List.of(newcomer) : places.get(chosen.size())) {
            chosen.add(version);
            if (failures < MAX_TRIES && search(chosen, newPlace, newcomer, judge)) {
                return true;
            }
            chosen.removeLast();
        }
        return false;
    }

    private boolean attempt(List<Version> chosen, Judge judge) {
        WireWriter joined = new WireWriter();
        chosen.forEach(version -> joined.fixed(version.body.array()));
        byte[] body = joined.toArray();
        if (!judge.settles(
                body, chosen.stream().map(version -> version.numbers.element()).toList())) {
            refused = refused == null ? body : refused;
            failures++;
            return false;
        }
        chosen.forEach(version -> version.numbers.remove());
        places.forEach(place -> place.removeIf(version -> version.numbers.isEmpty()));
        solved = true;
        return true;
    }
}
