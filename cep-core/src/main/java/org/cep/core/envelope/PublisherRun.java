package org.cep.core.envelope;

/**
 * One run of a publisher's process, as a subscriber follows it across all its keys.
 *
 * @param rank higher for a later run, and at least 1
 * @param order that of the frames with a tag of our own; the runs of one publisher share it
 * @param sharedTagOrder that of the frames with shared tags, which others than the publisher could move
 */
public record PublisherRun(long cepId, long rank, ClockOffset clock, StreamOrder order, StreamOrder sharedTagOrder) {
    public static PublisherRun first(long cepId, FrameSequence ownClock) {
        return new PublisherRun(cepId, 1, new ClockOffset(ownClock), new StreamOrder(), new StreamOrder());
    }

    public PublisherRun next(FrameSequence ownClock) {
        return new PublisherRun(cepId, rank + 1, new ClockOffset(ownClock), order, sharedTagOrder);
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
