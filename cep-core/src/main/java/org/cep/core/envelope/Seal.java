package org.cep.core.envelope;

import java.util.List;

/**
 * What a frame is sealed with.
 *
 * @param sharedTags whether the tags are those of groups of subscribers
 */
public record Seal(
        SealingKey key, List<SealingKey.Subscriber> subscribers, List<SubscriberTag> tags, boolean sharedTags) {}
