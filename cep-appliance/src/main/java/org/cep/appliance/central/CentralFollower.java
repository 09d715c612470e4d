package org.cep.appliance.central;

import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.cep.appliance.cipher.HostCiphers;
import org.cep.appliance.config.Config;
import org.cep.appliance.config.EffectiveConfig;
import org.cep.appliance.state.CepState;
import org.cep.core.alarm.Alarm;
import org.cep.core.control.Membership;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Directory;
import org.cep.core.directory.RulesText;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;
import org.jspecify.annotations.Nullable;

/**
 * Holds the file and the central rules that are in force together, and changes either whole or not at all. The last
 * central rules that were followed are stored apart from the directory, which may since have brought unusable ones.
 */
public final class CentralFollower {
    private final CepState state;
    private final String cep;
    private final HostCiphers host;
    private volatile RulesText offered;
    private volatile EffectiveConfig inForce;
    private volatile @Nullable String refusal;
    private volatile @Nullable String unwritten;
    private RulesText tried;
    private @Nullable RulesText stored;

    /** Works out what a CEP with this file and directory starts with. It changes nothing. */
    public CentralFollower(Config file, String cep, Directory directory, HostCiphers host) {
        this.cep = cep;
        this.host = host;
        state = CepState.at(file.state());
        offered = directory.rules();
        tried = offered;
        inForce = EffectiveConfig.of(file, RulesText.NONE, cep, host);
        String refused = attempt(file, offered, _ -> {});
        if (refused != null) {
            try {
                inForce = EffectiveConfig.of(file, state.followedRules(), cep, host);
            } catch (Problem | UncheckedIOException e) {
                refused += "; the earlier ones are unusable too, so only the file is in force";
            }
            stored = inForce.central();
        }
        refusal = refused;
    }

    /** What a CEP would start with now. Where the state cannot be read, that is the file, and a warning says so. */
    public static EffectiveConfig offline(Config file, Consumer<String> warn) {
        try {
            CepState state = CepState.at(file.state());
            Optional<Membership> membership = state.membership();
            if (membership.isEmpty()) {
                return EffectiveConfig.of(file);
            }
            Directory directory =
                    state.directory(membership.get(), Algorithms.standard()).directory();
            CentralFollower follower =
                    new CentralFollower(file, membership.get().name(), directory, HostCiphers.HOST);
            follower.alarms().forEach(alarm -> warn.accept(alarm.detail()));
            return follower.inForce;
        } catch (Problem | UncheckedIOException e) {
            warn.accept("any central rules are left out: " + Failures.describe(e));
            return EffectiveConfig.of(file);
        }
    }

    public EffectiveConfig inForce() {
        return inForce;
    }

    /** Takes note of a new directory, without waiting. */
    public void offer(Directory directory) {
        offered = directory.rules();
    }

    /**
     * Follows and stores what was offered, if that is new.
     *
     * @param apply puts a configuration in force, or throws and changes nothing
     * @return whether other central rules are now in force
     */
    public synchronized boolean catchUp(Consumer<Config> apply) {
        RulesText before = inForce.central();
        RulesText next = offered;
        if (!next.equals(tried)) {
            tried = next;
            refusal = attempt(inForce.file(), next, apply);
        }
        store();
        return !before.equals(inForce.central());
    }

    /** Puts a new file in force, which may be one that lets refused central rules in; or throws and changes nothing. */
    public synchronized void reload(Config file, Consumer<Config> apply) {
        RulesText next = offered;
        boolean other = !next.equals(inForce.central());
        String why = other ? attempt(file, next, apply) : null;
        if (!other || why != null) {
            follow(file, inForce.central(), apply);
        }
        tried = next;
        refusal = why;
    }

    public List<Alarm> alarms() {
        return Stream.concat(
                        Stream.ofNullable(refusal).map(why -> new Alarm(Alarm.Kind.RULES_REFUSED, why)),
                        Stream.ofNullable(unwritten).map(why -> new Alarm(Alarm.Kind.STATE_UNWRITABLE, why)))
                .toList();
    }

    /** Returns why not. No fault may end the process here, since every CEP of the bus would meet it at once. */
    private @Nullable String attempt(Config file, RulesText text, Consumer<Config> apply) {
        try {
            follow(file, text, apply);
            return null;
        } catch (RuntimeException e) {
            return Failures.describe(e);
        }
    }

    private void follow(Config file, RulesText text, Consumer<Config> apply) {
        EffectiveConfig next = EffectiveConfig.of(file, text, cep, host);
        apply.accept(next.config());
        inForce = next;
    }

    private void store() {
        RulesText text = inForce.central();
        if (!text.equals(stored)) {
            try {
                state.storeFollowedRules(text);
                stored = text;
            } catch (Problem | UncheckedIOException e) {
                unwritten = Failures.describe(e);
                return;
            }
        }
        unwritten = null;
    }
}
