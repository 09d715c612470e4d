package org.cep.authority.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.security.SecureRandom;
import org.cep.authority.audit.Change;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.Secret;
import org.cep.core.directory.Identity;
import org.cep.core.directory.Signer;
import org.cep.core.wire.Problem;
import org.cep.host.file.StateDirectory;

/** An authority's state directory. The key is written last, so a directory with a key is complete. */
public record AuthorityState(StateDirectory folder) {
    static final String KEY = "authority.key";
    static final String SETTINGS = "authority.yaml";
    static final String DATABASE = "authority.db";

    public static AuthorityState at(Path path) {
        return new AuthorityState(new StateDirectory(path.toAbsolutePath()));
    }

    public boolean exists() {
        return folder.has(KEY);
    }

    public void init(Settings settings, Signer signer) {
        try (var _ = folder.create().lock("another cep-authority is using it")) {
            if (exists()) {
                throw new Problem(folder.path() + " already holds an authority; a new key would strand every CEP");
            }
            if (!folder.has(DATABASE)) {
                folder.write(DATABASE, new byte[0]);
            }
            try (Database database = new Database(folder.file(DATABASE).toString(), true)) {
                if (!database.serials().isEmpty()) {
                    throw new Problem(folder.path() + " holds a database whose " + KEY
                            + " is missing; restore a backup, or choose another directory");
                }
                database.audit()
                        .append(Change.of(
                                "init",
                                "made the authority with the "
                                        + signer.identity().algorithm() + " key "
                                        + signer.identity().fingerprint()));
            }
            folder.write(SETTINGS, settings.encode());
            folder.write(KEY, signer.encode().reveal());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The key in {@code authority.key}. {@link AuthorityKeys} also sees a rotation through that was cut short. */
    public Signer signer() {
        return signer(KEY);
    }

    Signer signer(String file) {
        return require().read(file, AuthorityState::decodeKey);
    }

    static Signer decodeKey(byte[] stored) {
        return Signer.decode(Secret.copyOf(stored), Algorithms.standard(), new SecureRandom());
    }

    /** The first public key, from which every later one can be traced. */
    public Identity firstIdentity() {
        try (Database database = open()) {
            return new AuthorityKeys(this, database).first();
        }
    }

    public Settings settings() {
        return Settings.read(require().file(SETTINGS));
    }

    public Database open() {
        if (!require().has(DATABASE)) {
            throw new Problem(folder.file(DATABASE) + " is missing; bring it back with cep-authority restore");
        }
        return new Database(folder.file(DATABASE).toString(), false);
    }

    /** Where a serving authority answers commands. */
    public Path socket() {
        return folder.file("authority.sock");
    }

    /** Claims the right to serve. */
    public FileChannel lock() {
        return require().lock("another cep-authority is serving it");
    }

    private StateDirectory require() {
        if (!exists()) {
            throw new Problem(folder.path() + " holds no authority; make one with cep-authority init");
        }
        return folder;
    }
}
