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
    HEARTBEAT_KEY("heartbeat key"),
    HEARTBEAT("heartbeat"),
    INVITATION("invitation"),
    KEY_STATEMENT("key statement"),
    STREAM("stream"),
    FRAME("frame");

    private final String text;

    Label(String text) {
        this.text = "CEP 1 " + text;
    }

    public WireWriter begin() {
        return new WireWriter().text(text);
    }
}
