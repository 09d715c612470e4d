package org.cep.core.alarm;

/**
 * The detail that an alarm had for longest, which is the one to remember: the first and the last tend to describe the
 * moments in which things were failing or coming back.
 */
public final class LongestWording {
    private String current;
    private long sinceNanos;
    private String longest;
    private long longestNanos;

    public LongestWording(String first, long nowNanos) {
        current = first;
        longest = first;
        sinceNanos = nowNanos;
    }

    public void observe(String detail, long nowNanos) {
        if (nowNanos - sinceNanos > longestNanos) {
            longest = current;
            longestNanos = nowNanos - sinceNanos;
        }
        if (!detail.equals(current)) {
            current = detail;
            sinceNanos = nowNanos;
        }
    }

    public String text() {
        return longest;
    }
}
