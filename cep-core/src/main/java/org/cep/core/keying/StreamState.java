package org.cep.core.keying;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamPolicy;
import org.jspecify.annotations.Nullable;

/** One stream as this CEP treats it. A stream that leaves the policy stays here until the peers have caught up. */
final class StreamState {
    private final long id;
    private final Admission admission;
    private StreamPolicy policy;
    private boolean listed;
    private boolean subscribed;
    private Stage stage = Stage.ENFORCE;
    private OptionalLong publisher = OptionalLong.empty();
    private @Nullable Outlet outlet;

    StreamState(StreamPolicy policy, boolean admitting) {
        this.policy = policy;
        id = policy.id();
        admission = new Admission(admitting);
    }

    /** {@code current} is null once the stream has left the policy; {@code before} is the mode of unlisted traffic. */
    void follow(
            @Nullable StreamPolicy current,
            Directory directory,
            Binding own,
            LocalCep self,
            Protection protection,
            Mode before,
            long nowNanos) {
        listed = current != null;
        policy = current == null ? policy.withStage(Stage.ENFORCE) : current;
        stage = own.stage().earlier(policy.stage());
        subscribed = policy.subscribers().stream().anyMatch(own.role().ieds()::contains);
        Optional<Binding> cep = directory.byIed(policy.publisher());
        publisher = cep.stream().mapToLong(Binding::cepId).findAny();
        admission.follow(
                listed ? stage : Stage.ENFORCE,
                cep,
                policy.stage(),
                directory.isRevokedIed(policy.publisher()),
                nowNanos);
        if (!publisher.equals(OptionalLong.of(own.cepId()))) {
            outlet = null;
        } else if (outlet == null && listed) {
            outlet = new Outlet(policy, before);
        }
        if (outlet != null) {
            outlet.follow(policy, listed, stage, directory, self, protection, nowNanos);
        }
    }

    boolean advance(Progress progress, long nowNanos) {
        boolean changed = admission.advance(progress, nowNanos);
        return (outlet != null && outlet.advance(progress, nowNanos)) || changed;
    }

    boolean isChanging() {
        return admission.isChanging() || (outlet != null && outlet.isChanging());
    }

    boolean isGone() {
        return !listed && !admission.admitsPlain() && (outlet == null || !outlet.isNeeded());
    }

    Stream<Long> awaited(Progress progress) {
        return Stream.concat(
                admission.awaited(progress).boxed(), outlet == null ? Stream.empty() : outlet.awaited(progress));
    }

    void addNeeds(Map<Scope, Need> needs) {
        if (outlet != null) {
            outlet.addNeeds(needs);
        }
    }

    StreamTable.Entry entry(Function<Scope, KeyTable.Route> routes) {
        StreamTable.Sending sending = outlet == null
                ? null
                : new StreamTable.Sending(
                        outlet.mode(), outlet.scopesInUse().stream().map(routes).toList());
        return new StreamTable.Entry(
                id, policy, listed, publisher, subscribed, stage, admission.admitsPlain(), sending);
    }
}
