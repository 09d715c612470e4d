package org.cep.authority.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.cep.authority.audit.Change;
import org.cep.authority.registry.Merger;
import org.cep.authority.store.AuthorityState;
import org.cep.authority.store.Backup;
import org.cep.authority.store.Database;
import org.cep.authority.store.Invitation;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Directory;
import org.cep.core.wire.Problem;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description = "Rebuild an authority from a backup, or merge a backup into it. Nothing newer is undone.")
final class RestoreCommand extends StateCommand {
    @Parameters(paramLabel = "FILE", description = "A file made by backup.")
    private Path file = Path.of("");

    @Override
    public Integer call() throws IOException {
        AuthorityState home = home();
        try (Backup backup = Backup.open(file, home)) {
            if (Backup.hasDatabase(home)) {
                backup.installMissing(home);
                merge(backup.database(), home);
            } else {
                rebuild(backup, home);
            }
        }
        return 0;
    }

    private void merge(Database backup, AuthorityState home) {
        try (Database live = openLive(home)) {
            List<String> changes = live.atomically(() -> backup.directories().stream()
                    .flatMap(directory -> Merger.merge(live, directory).stream())
                    .toList());
            changes.forEach(change -> out().println("Restored: " + change + "."));
            if (changes.isEmpty()) {
                out().println("The authority already has everything in this backup. Nothing was changed.");
            } else {
                live.audit().append(Change.of("restore", "merged the backup " + file, changes.toArray(String[]::new)));
            }
            for (Directory old : backup.directories()) {
                old.bindings().stream()
                        .filter(binding -> live.directory(old.bus()).isRevoked(binding.cepId()))
                        .forEach(binding ->
                                out().println(binding.name() + " was revoked after the backup, and stays revoked."));
            }
        }
    }

    private static Database openLive(AuthorityState home) {
        try {
            return home.open();
        } catch (Problem e) {
            throw new Problem(e.getMessage() + ". If it is damaged, move it away and restore again", e);
        }
    }

    private void rebuild(Backup backup, AuthorityState home) throws IOException {
        Database database = backup.database();
        List<Directory> directories = database.directories();
        database.expireInvitations();
        List<Invitation> invitations = database.openInvitations();
        // Any of them may have been used or cancelled since.
        invitations.forEach(invitation -> database.put(invitation.cancelled()));
        database.audit()
                .append(Change.of(
                        "restore", "rebuilt the authority from " + file + "; entries after that backup are lost"));
        backup.installMissing(home);
        out().println("Restored the authority in " + home.folder().path() + ".");
        invitations.forEach(invitation -> out().println("The open invitation for " + invitation.name()
                + " is cancelled; invite it again if it has not enrolled."));
        for (Directory directory : directories) {
            out().println("Bus " + directory.bus() + ", directory " + directory.serial() + ", trusts: "
                    + directory.bindings().stream().map(Binding::name).collect(Collectors.joining(" ")));
        }
        err().println("Warning: if any of these was revoked after the backup, revoke it again now. Later enrolments and"
                + " revocations also come back by themselves from the first CEP that knows of them.");
    }
}
