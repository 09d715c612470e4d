package org.cep.bench.devices;

/**
 * Opens the breaker when the first value of its GOOSE stream says so. Any change of stNum is a new event, a step
 * backwards included, because that is what a restarted relay sends.
 */
public final class IoBox {
    private final Goose.ControlBlock subscription;
    private final Feeder feeder;
    private volatile long stNum = -1;

    public IoBox(Goose.ControlBlock subscription, Feeder feeder) {
        this.subscription = subscription;
        this.feeder = feeder;
    }

    /** Takes any frame, from one thread, and ignores all but its own stream. */
    public void receive(byte[] frame, int length) {
        Goose.decode(frame, length).filter(this::isNewEvent).ifPresent(goose -> {
            if (goose.values().getFirst()) {
                feeder.openBreaker();
            }
            stNum = goose.stNum();
        });
    }

    /** The state that it last acted on, or -1 before the first. */
    public long stNum() {
        return stNum;
    }

    private boolean isNewEvent(Goose goose) {
        return goose.block().address().sameStream(subscription.address())
                && goose.block().gocbRef().equals(subscription.gocbRef())
                && goose.block().confRev() == subscription.confRev()
                && !goose.values().isEmpty()
                && goose.stNum() != stNum;
    }
}
