package org.cep.core.envelope;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.FrameCipher;
import org.cep.core.crypto.Secret;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.wire.Label;
import org.cep.core.wire.Words;
import org.jspecify.annotations.Nullable;

/** A traffic key at its publisher. The control side makes seals and grants from it, and the data thread uses them. */
public final class SealingKey implements TrafficKey {
    private final int id;
    private final FrameAlgorithm algorithm;
    private final Secret secret;
    private final Secret tagSecret;
    private final FrameCipher cipher;
    private final SignatureScheme.@Nullable SigningKey signingKey;
    private final FrameSequence sequence;
    private final long firstCounter;
    private final AtomicLong used = new AtomicLong();
    private volatile @Nullable Words usedInKernel;
    private final Map<Subscriber, SubscriberTag> ownTags = new HashMap<>();
    private final Map<Integer, SubscriberTag> sharedTags = new HashMap<>();

    /** A subscribing CEP, and the slot that this publisher has given it. */
    public record Subscriber(long cepId, int slot) {
        int group() {
            return slot % SubscriberTag.GROUPS;
        }
    }

    /** Takes over both secrets. The subscribers' tag keys come from {@code tagSecret}, which never leaves this CEP. */
    public SealingKey(
            int id,
            FrameAlgorithm algorithm,
            Secret secret,
            Secret tagSecret,
            SignatureScheme.@Nullable SigningKey signingKey,
            FrameSequence sequence) {
        this.id = id;
        this.algorithm = algorithm;
        this.secret = secret;
        this.tagSecret = tagSecret;
        this.signingKey = signingKey;
        this.sequence = sequence;
        cipher = Envelope.primedCipher(algorithm, secret);
        firstCounter = sequence.next();
    }

    @Override
    public int id() {
        return id;
    }

    @Override
    public FrameAlgorithm algorithm() {
        return algorithm;
    }

    public SignatureScheme.@Nullable SigningKey signingKey() {
        return signingKey;
    }

    /** How many frames it has sealed. */
    public long used() {
        Words inKernel = usedInKernel;
        return inKernel == null ? used.get() : inKernel.get(0);
    }

    @Override
    public void moveToKernel(Words frames) {
        usedInKernel = frames;
    }

    @Override
    public boolean isInKernel() {
        return usedInKernel != null;
    }

    public Secret secret() {
        return secret;
    }

    public Secret tagSecret() {
        return tagSecret;
    }

    /** Whether it may have sealed a frame with a counter below this one. */
    public boolean wasUsedBefore(long counter) {
        return used() > 0 && firstCounter < counter;
    }

    public SealingKey nextGeneration() {
        return new SealingKey(
                id + 1, algorithm, KeySecrets.cipherAfter(secret, 1), tagSecret.copy(), signingKey, sequence);
    }

    public Seal sealFor(List<Subscriber> subscribers, boolean shareTags) {
        Stream<SubscriberTag> tags = shareTags
                ? subscribers.stream()
                        .map(Subscriber::group)
                        .distinct()
                        .map(group -> sharedTags.computeIfAbsent(group, _ -> tag(group, sharedTagKey(group))))
                : subscribers.stream().map(one -> ownTags.computeIfAbsent(one, _ -> tag(one.slot, ownTagKey(one))));
        return new Seal(this, subscribers, tags.toList(), shareTags);
    }

    public KeySecrets secretsFor(Subscriber subscriber) {
        return new KeySecrets(secret.copy(), subscriber.slot, ownTagKey(subscriber), sharedTagKey(subscriber.group()));
    }

    /** A counter that was never drawn before, or -1 at the usage limit. */
    public long draw() {
        long frames = used.getPlain();
        if (frames >= algorithm.frameLimit()) {
            return -1;
        }
        used.set(frames + 1);
        long counter = sequence.draw();
        return counter > FrameSequence.MAX_COUNTER ? -1 : counter;
    }

    @Override
    public void close() {
        secret.erase();
        tagSecret.erase();
        cipher.erase();
        if (signingKey != null) {
            signingKey.erase();
        }
        ownTags.values().forEach(SubscriberTag::erase);
        sharedTags.values().forEach(SubscriberTag::erase);
    }

    FrameCipher cipher() {
        return cipher;
    }

    long stamp(long arrivalNanos) {
        return sequence.stamp(arrivalNanos);
    }

    private Secret ownTagKey(Subscriber subscriber) {
        return tagSecret.derive(
                Label.SUBSCRIBER_TAG.begin().i64(subscriber.cepId).toArray());
    }

    private Secret sharedTagKey(int group) {
        return tagSecret.derive(Label.SHARED_TAG.begin().u8(group).toArray());
    }

    private SubscriberTag tag(int slot, Secret key) {
        SubscriberTag tag = new SubscriberTag(slot, key, secret);
        key.erase();
        return tag;
    }
}
