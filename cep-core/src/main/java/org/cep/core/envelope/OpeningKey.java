package org.cep.core.envelope;

import org.cep.core.crypto.FrameAlgorithm;
import org.cep.core.crypto.FrameCipher;
import org.cep.core.crypto.SignatureScheme;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Words;
import org.jspecify.annotations.Nullable;

/** A traffic key at a subscriber, with its replay windows. */
public final class OpeningKey implements TrafficKey {
    private final int id;
    private final FrameAlgorithm algorithm;
    private final KeySecrets secrets;
    private final FrameCipher cipher;
    private final SignatureScheme.@Nullable VerifyingKey verifyingKey;
    private final PublisherRun run;
    private final SubscriberTag ownTag;
    private final SubscriberTag sharedTag;
    private final Windows windows;
    private final Bytes scope;
    private volatile boolean verified;
    private volatile @Nullable Words framesInKernel;

    /** Apart, so that one who can forge a shared tag cannot shut out the frames that have a tag of our own. */
    private record Windows(ReplayWindow own, ReplayWindow shared) {}

    /**
     * Copies the secrets. No counter below {@code floor} will be accepted.
     *
     * @param scope what it was granted for, as its statement encodes that
     */
    public OpeningKey(
            int id,
            FrameAlgorithm algorithm,
            Bytes scope,
            KeySecrets secrets,
            SignatureScheme.@Nullable VerifyingKey verifyingKey,
            PublisherRun run,
            long floor) {
        this(
                id,
                algorithm,
                scope,
                secrets.after(0),
                verifyingKey,
                run,
                new Windows(new ReplayWindow(floor), new ReplayWindow(floor)));
    }

    private OpeningKey(
            int id,
            FrameAlgorithm algorithm,
            Bytes scope,
            KeySecrets secrets,
            SignatureScheme.@Nullable VerifyingKey verifyingKey,
            PublisherRun run,
            Windows windows) {
        this.id = id;
        this.algorithm = algorithm;
        this.scope = scope;
        this.secrets = secrets;
        this.verifyingKey = verifyingKey;
        this.run = run;
        this.windows = windows;
        cipher = Envelope.primedCipher(algorithm, secrets.cipher());
        ownTag = new SubscriberTag(secrets.slot(), secrets.ownTag(), secrets.cipher());
        sharedTag = new SubscriberTag(secrets.slot() % SubscriberTag.GROUPS, secrets.sharedTag(), secrets.cipher());
    }

    @Override
    public int id() {
        return id;
    }

    @Override
    public FrameAlgorithm algorithm() {
        return algorithm;
    }

    public SignatureScheme.@Nullable VerifyingKey verifyingKey() {
        return verifyingKey;
    }

    public PublisherRun run() {
        return run;
    }

    /** Whether any frame has been accepted under this key. Any thread may ask. */
    public boolean verified() {
        Words inKernel = framesInKernel;
        return inKernel == null ? verified : inKernel.get(0) > 0;
    }

    @Override
    public void moveToKernel(Words frames) {
        run.order().shareWithKernel();
        framesInKernel = frames;
    }

    @Override
    public boolean isInKernel() {
        return framesInKernel != null;
    }

    public Bytes scope() {
        return scope;
    }

    public KeySecrets secrets() {
        return secrets;
    }

    public long floor() {
        return windows.own.floor();
    }

    /** A later generation of this key. */
    public OpeningKey generation(int laterId) {
        return new OpeningKey(laterId, algorithm, scope, secrets.after(laterId - id), verifyingKey, run, windows);
    }

    /** Moves the window past a frame that has proved authentic. Returns false if it is a replay. */
    public boolean accept(long counter, boolean sharedTags) {
        ReplayWindow window = window(sharedTags);
        if (!window.isFresh(counter)) {
            return false;
        }
        window.mark(counter);
        if (!verified) {
            verified = true;
        }
        return true;
    }

    @Override
    public void close() {
        secrets.erase();
        cipher.erase();
        ownTag.erase();
        sharedTag.erase();
    }

    ReplayWindow window(boolean sharedTags) {
        return sharedTags ? windows.shared : windows.own;
    }

    public SubscriberTag tag(boolean sharedTags) {
        return sharedTags ? sharedTag : ownTag;
    }

    FrameCipher cipher() {
        return cipher;
    }
}
