package org.cep.authority.cli;

import java.io.Console;
import java.io.PrintWriter;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.cep.authority.policy.Review;
import org.cep.authority.policy.TrafficImpact;
import org.cep.authority.registry.Proposal;
import org.cep.authority.registry.Registrar;
import org.cep.authority.store.Database;
import org.cep.core.control.TrafficReport;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.cli.Subcommand;
import picocli.CommandLine.Option;

/** Shows a change, asks first if anyone would lose frames by it, and then stores all of it or none. */
final class ChangeConfirmation {
    @Option(names = "--dry-run", description = "Show what would change, and change nothing.")
    boolean dryRun;

    @Option(
            names = {"-y", "--yes"},
            description = "Go ahead even if traffic would stop, or a CEP be stranded.")
    private boolean yes;

    /** @param described IEDs whose subscriptions are known to be complete */
    int apply(StateCommand command, Database database, List<Proposal> proposals, Set<String> described) {
        boolean byPolicy = show(command, database, proposals, described);
        return store(command, database, proposals, showTraffic(command, proposals) || byPolicy);
    }

    /** Returns whether anyone would lose frames, going by the policy. */
    boolean show(Subcommand command, Database database, List<Proposal> proposals, Set<String> described) {
        boolean loses = false;
        for (Proposal proposal : proposals) {
            loses |= show(command, proposal.before().bus(), Review.of(database, proposal, described));
        }
        return loses;
    }

    static boolean show(Subcommand command, String bus, Review review) {
        PrintWriter out = command.out();
        out.println("Bus " + bus + (review.changes().isEmpty() ? ": no change." : ":"));
        review.changes().forEach(change -> out.println("  " + Text.printable(change)));
        review.warnings().forEach(command::warn);
        showLosses(command, review.losses());
        return !review.losses().isEmpty();
    }

    /** Returns whether a change of stage would stop traffic that the CEPs have seen. */
    static boolean showTraffic(StateCommand command, List<Proposal> proposals) {
        boolean loses = false;
        for (Proposal proposal : proposals) {
            loses |= TrafficImpact.changesAStage(proposal) && showTraffic(command, proposal);
        }
        return loses;
    }

    private static boolean showTraffic(StateCommand command, Proposal proposal) {
        Map<Long, TrafficReport> reports = new HashMap<>();
        try {
            for (AuthoritySocket.Seen seen :
                    AuthoritySocket.traffic(command.home(), proposal.before().bindings())) {
                reports.put(seen.cepId(), seen.traffic());
                String cep =
                        proposal.before().byCepId(seen.cepId()).orElseThrow().name();
                seen.troubles().forEach(trouble -> command.warn(cep + " has lost " + trouble));
            }
        } catch (Problem problem) {
            command.warn("the CEPs cannot be asked what flows: " + problem.getMessage());
        }
        TrafficImpact impact = new TrafficImpact(proposal, reports);
        impact.warnings().forEach(command::warn);
        showLosses(command, impact.losses());
        return !impact.losses().isEmpty();
    }

    private static void showLosses(Subcommand command, List<String> losses) {
        losses.forEach(loss -> command.err().println("Loss: " + Text.printable(loss) + "."));
    }

    /** Stores a change that has been shown. */
    int store(Subcommand command, Database database, List<Proposal> proposals, boolean loses) {
        return store(command, database, proposals, loses, () -> {});
    }

    /** @param alongside goes into the same transaction */
    int store(Subcommand command, Database database, List<Proposal> proposals, boolean loses, Runnable alongside) {
        PrintWriter out = command.out();
        if (dryRun) {
            out.println("This was a dry run. Nothing was changed.");
            return 0;
        }
        if (loses && !yes) {
            ask();
        }
        database.atomically(() -> {
                    alongside.run();
                    return new Registrar(database, new SecureRandom()).adopt(proposals);
                })
                .forEach(directory ->
                        out.println("Applied as directory " + directory.serial() + " of bus " + directory.bus() + "."));
        return 0;
    }

    @SuppressWarnings("SystemConsoleNull") // Java 25 again returns null where there is no terminal.
    private static void ask() {
        Console console = System.console();
        if (console == null || !console.isTerminal()) {
            throw new Problem(
                    "nothing was changed: the losses above need confirmation, and there is no terminal to ask on; add --yes to accept them");
        }
        String answer = console.readLine("Apply it despite these losses? [y/N] ");
        if (answer == null || !answer.strip().matches("(?i)y|yes")) {
            throw new Problem("nothing was changed");
        }
    }
}
