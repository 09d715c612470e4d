package org.cep.core.wire;

/** Makes other people's text safe to show. */
public final class Text {
    private static final int MAX_QUOTED = 80;

    private Text() {}

    /** Replaces whatever could start a new log line or steer a terminal. */
    public static String printable(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        text.codePoints().forEach(c -> safe.appendCodePoint(steers(c) ? '?' : c));
        return safe.toString();
    }

    /** The text in quotes, printable and cut to a length that suits a message. */
    public static String quote(String text) {
        return "'" + printable(text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text) + "'";
    }

    private static boolean steers(int c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR -> true;
            default -> false;
        };
    }
}
