package org.cep.core.keying;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Stage;

/** Whether plain frames from one publisher get in. They go on doing so until it knows that it must seal. */
final class Admission {
    /** An enforcing CEP waits no longer than this for a publisher that it cannot reach. */
    private static final long ENFORCE_NANOS = 4 * Timing.RETIRE_NANOS;

    private Linger plain;
    private Stage stage = Stage.ENFORCE;
    private OptionalLong publisher = OptionalLong.empty();

    Admission(boolean admitting) {
        plain = new Linger(admitting);
    }

    /**
     * @param ownStage this CEP's stage for these frames
     * @param cep the publisher's CEP, if it has one
     * @param ceiling the latest stage that the publisher can be in for these frames
     */
    void follow(Stage ownStage, Optional<Binding> cep, Stage ceiling, boolean revoked, long nowNanos) {
        stage = ownStage;
        publisher = cep.stream().mapToLong(Binding::cepId).findAny();
        boolean seals = revoked
                || cep.filter(binding -> binding.stage().earlier(ceiling) != Stage.MONITOR)
                        .isPresent();
        if (revoked) {
            plain = new Linger(false);
        }
        plain.want(stage == Stage.MONITOR || (stage == Stage.PERMISSIVE && !seals), nowNanos);
    }

    boolean advance(Progress progress, long nowNanos) {
        return plain.advance(
                () -> publisher.stream().allMatch(progress::inStep)
                        || (stage == Stage.ENFORCE && plain.hasLingered(ENFORCE_NANOS, nowNanos)),
                nowNanos);
    }

    boolean admitsPlain() {
        return plain.isOn();
    }

    boolean isChanging() {
        return plain.isEnding();
    }

    /** The publisher, while it is what we wait for. */
    LongStream awaited(Progress progress) {
        return publisher.stream().filter(cepId -> isChanging() && !progress.inStep(cepId));
    }
}
