package org.cep.appliance.rules;

import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.cep.appliance.config.Config;
import org.cep.appliance.port.Adapter;
import org.cep.core.alarm.Alarm;
import org.cep.core.bypass.KernelShare;
import org.cep.core.bypass.Rules;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;
import org.cep.host.linux.KernelClock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the kernel's table and the pipeline's rules in step. The pipeline lets go of a frame before the kernel can take
 * it, and takes it back only once its ports hold none that the kernel forwarded, so no frame crosses twice.
 */
public final class KernelRules {
    private static final long AUDIT_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final KernelTable table;
    private final ActiveRules book;
    private final Consumer<String> log;
    private Rules rules;
    private KernelShare wanted;
    private KernelShare inKernel = KernelShare.NONE;
    private List<Adapter> adapters = List.of();
    private long auditedNanos = KernelClock.rawNanos();
    private volatile @Nullable String failure;

    private KernelRules(Config config, ActiveRules book, Consumer<String> log) {
        table = new KernelTable(config.state(), config.ports());
        this.book = book;
        this.log = log;
        rules = config.rules();
        wanted = KernelShare.of(rules);
    }

    /** Call it before the ports open. It fails only if an earlier run's table can be neither replaced nor removed. */
    public static KernelRules start(Config config, ActiveRules book, Consumer<String> log) {
        KernelRules kernel = new KernelRules(config, book, log);
        try {
            kernel.reload(config.rules(), () -> {});
        } catch (Problem | UncheckedIOException e) {
            kernel.withdraw(e, () -> {});
        }
        return kernel;
    }

    /** What on this host would keep these rules from the kernel. */
    public static Optional<String> problem(Rules rules) {
        return KernelShare.of(rules).isEmpty() || Nft.find().isPresent()
                ? Optional.empty()
                : Optional.of(Nft.MISSING + ".");
    }

    /**
     * Puts these rules in force, or throws and leaves all as it was.
     *
     * @param drain waits until the pipeline has dealt with the frames that have arrived
     */
    public synchronized void reload(Rules next, Runnable drain) {
        KernelShare share = KernelShare.of(next);
        if (share.isEmpty()) {
            table.remove();
        } else {
            install(share);
        }
        if (!inKernel.isEmpty() && !inKernel.equals(share)) {
            drain.run();
        }
        rules = next;
        wanted = share;
        inKernel = share;
        failure = null;
        book.settle(rules, inKernel);
    }

    /** Installs the table again after a port was replaced, after someone deleted it, and after a failure. */
    public synchronized void check(Runnable drain, long nowNanos) {
        if (wanted.isEmpty()) {
            return;
        }
        boolean audit = nowNanos - auditedNanos >= AUDIT_NANOS;
        auditedNanos = audit ? nowNanos : auditedNanos;
        try {
            if (failure != null ? audit : !table.adapters().equals(adapters) || (audit && !table.exists())) {
                reload(rules, drain);
            }
        } catch (Problem | UncheckedIOException e) {
            try {
                withdraw(e, drain);
            } catch (Problem | UncheckedIOException stuck) {
                failure = Failures.describe(stuck) + "; meanwhile those frames are left to it";
            }
        }
    }

    public Optional<Alarm> alarm() {
        return Optional.ofNullable(failure).map(why -> new Alarm(Alarm.Kind.KERNEL_RULES_FAILED, why));
    }

    private void install(KernelShare share) {
        List<Adapter> present = table.adapters();
        Runnable commit = table.prepare(share, present);
        book.expect(share.equals(inKernel) ? KernelShare.NONE : share);
        try {
            commit.run();
        } catch (Problem problem) {
            book.expect(KernelShare.NONE);
            throw problem;
        }
        adapters = present;
        log.accept(
                "the nftables table " + table.name() + (present.isEmpty() ? " waits for both ports" : " is in force"));
    }

    /** Leaves the bypassing to the pipeline. */
    private void withdraw(RuntimeException cause, Runnable drain) {
        table.remove();
        drain.run();
        inKernel = KernelShare.NONE;
        failure = wanted.isEmpty() ? null : Failures.describe(cause);
        book.settle(rules, inKernel);
    }
}
