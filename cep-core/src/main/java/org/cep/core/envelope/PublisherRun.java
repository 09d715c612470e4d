package org.cep.core.envelope;

/**
 * One run of a publisher's process, as a subscriber follows it across all its keys.
 *
 * @param boot the id that the run gave itself
 * @param rank higher for a later run, and at least 1. It comes from our clock, so it also rises across our own restarts.
 * @param order that of the frames with a tag of our own; the runs of one publisher share it
 * @param sharedTagOrder that of the frames with shared tags, which others than the publisher could move
 */
public record PublisherRun(
        long cepId, long boot, long rank, ClockOffset clock, StreamOrder order, StreamOrder sharedTagOrder) {
    public static PublisherRun first(long cepId, long boot, FrameSequence ownClock, long nowNanos) {
        return new PublisherRun(
                cepId, boot, Math.max(1, nowNanos), new ClockOffset(ownClock), new StreamOrder(), new StreamOrder());
    }

    public PublisherRun next(long nextBoot, FrameSequence ownClock, long nowNanos) {
        return new PublisherRun(
                cepId, nextBoot, Math.max(rank + 1, nowNanos), new ClockOffset(ownClock), order, sharedTagOrder);
    }

    /**
     * Moves a stream to this frame, if that is forwards.
     *
     * @param admitsSharedTags whether the stream's earlier frames may have had either kind of tag
     */
    public boolean advance(long stream, long counter, boolean sharedTags, boolean admitsSharedTags) {
        return (!admitsSharedTags || (sharedTags ? order : sharedTagOrder).isBefore(stream, rank, counter))
                && (sharedTags ? sharedTagOrder : order).advance(stream, rank, counter);
    }
}
