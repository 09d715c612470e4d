package org.cep.core.wire;

/** Every domain-separation label. Whatever is signed, hashed, keyed or exported starts with one of them. */
public enum Label {
    IDENTITY("identity"),
    DIRECTORY("directory"),
    ANNOUNCEMENT("announcement"),
    TRANSCRIPT("transcript"),
    MESSAGE("message"),
    CHANNEL("channel"),
    CONFIRMATION("confirmation"),
    SESSION_KEY("session key"),
    SESSION_MESSAGE("session message"),
    SUBSCRIBER_TAG("subscriber tag"),
    SHARED_TAG("shared tag"),
    TAG_GENERATION("tag generation"),
    NEXT_GENERATION("next generation"),
    INVITATION("invitation"),
    KEY_STATEMENT("key statement"),
    STREAM("stream"),
    FRAME("frame"),
    KEY_SEED("key seed"),
    SITE_KEY("site key"),
    CHALLENGE_MESSAGE("challenge message"),
    CHALLENGE_COINS("challenge coins"),
    COMMITMENT("commitment"),
    ROLL_CALL_KEY("roll call key"),
    SUCCESSION("succession"),
    ROTATION("rotation"),
    AUDIT("audit");

    private final String text;

    Label(String text) {
        this.text = "CEP 1 " + text;
    }

    public WireWriter begin() {
        return new WireWriter().text(text);
    }
}
