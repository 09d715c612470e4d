package org.cep.appliance.run;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.cep.appliance.config.Config;
import org.cep.appliance.config.ConfigFile;
import org.cep.core.alarm.Alarm;
import org.cep.core.wire.Problem;
import org.cep.host.cli.Failures;
import org.cep.host.net.Reply;
import org.jspecify.annotations.Nullable;

/** Applies a changed file to the running CEP. A file that cannot be applied whole changes nothing. */
final class Reloader {
    private final Path file;
    private final Config started;
    private final Consumer<Config> apply;
    private final Consumer<String> log;
    private volatile @Nullable String refusal;

    Reloader(Path file, Config started, Consumer<Config> apply, Consumer<String> log) {
        this.file = file;
        this.started = started;
        this.apply = apply;
        this.log = log;
    }

    synchronized Reply reload() {
        try {
            Config config = ConfigFile.read(file);
            unchanged("state", config, Config::state);
            unchanged("ports", config, Config::ports);
            unchanged("control", config, Config::listen);
            unchanged("tuning", config, Config::tuning);
            unchanged("metrics", config, Config::metrics);
            unchanged("events", config, Config::events);
            apply.accept(config);
            refusal = null;
            log.accept("reloaded " + file);
            return new Reply(0, "Reloaded " + file + ".\n", "");
        } catch (Problem | UncheckedIOException e) {
            refusal = Failures.describe(e);
            return new Reply(1, "", Failures.describe(e) + "\nThe previous configuration stays in force.\n");
        }
    }

    Optional<Alarm> alarm() {
        return Optional.ofNullable(refusal).map(why -> new Alarm(Alarm.Kind.CONFIG_REFUSED, why));
    }

    private void unchanged(String key, Config config, Function<Config, Object> setting) {
        if (!setting.apply(config).equals(setting.apply(started))) {
            throw new Problem(file + ": '" + key + "' has changed, which takes a restart");
        }
    }
}
