package org.cep.core.table;

/**
 * A weaker form of frame, plain or with shared tags, on its way into or out of use. Subscribers admit it as soon as their
 * directory calls for it, the publisher uses it once they all hold that directory, and they stop admitting it once the
 * publisher holds the one that ends it.
 *
 * @param sinceSerial the directory that the other side is not yet known to hold, or 0
 */
public record Transition(boolean wanted, long sinceSerial) {
    public static final Transition OFF = new Transition(false, 0);

    public static Transition settled(boolean on) {
        return new Transition(on, 0);
    }

    /** For a subscriber. */
    public boolean isAdmitted() {
        return wanted || sinceSerial != 0;
    }

    /** For the publisher. */
    boolean isUsed() {
        return wanted && sinceSerial == 0;
    }

    /** @param agreedSerial the latest directory that the other side is known to have held when we did */
    Transition follow(boolean wantedNow, long serial, long agreedSerial) {
        long since = wantedNow == wanted ? sinceSerial : serial;
        return new Transition(wantedNow, agreedSerial >= since ? 0 : since);
    }
}
