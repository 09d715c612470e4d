package org.cep.core.control;

import java.util.List;
import java.util.stream.Stream;
import org.cep.core.directory.LearnedStream;
import org.cep.core.directory.Publication;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/**
 * What a CEP tells the authority about itself. But for its claims, it is for people to look at.
 *
 * @param notReady why the CEP is not ready, or empty if it is
 * @param dropped frames by reason since it started, without the reasons that have none
 * @param claims the streams that its devices send, and that the directory should learn
 */
public record Health(
        String release,
        String notReady,
        long rekeys,
        List<Episode> alarms,
        List<Count> dropped,
        List<Flow> flows,
        List<Claim> claims,
        Coverage coverage,
        Journal journal) {
    /** Each list is cut to this length. */
    public static final int MAX_ITEMS = 1024;

    /** How often a CEP reports while nothing changes but its counts. */
    public static final long PERIOD_NANOS = 5_000_000_000L;

    public static final Health UNKNOWN = new Health("", "has not reported yet", 0, List.of(), List.of(), List.of());

    /** The frames dropped for one reason. */
    public record Count(String reason, long frames) {}

    /**
     * A GOOSE or SV stream that the CEP's device sends or gets.
     *
     * @param stream its id in the policy, or 0 if it is not there
     * @param algorithm what protects it now, or empty if it is plain or has no key
     * @param quietMillis the time since its last frame, or -1 if there has been none
     * @param trouble what is wrong with it, or empty
     */
    public record Flow(
            long stream,
            String name,
            boolean sending,
            String algorithm,
            int framesPerSecond,
            long quietMillis,
            String trouble) {}

    /** A stream to be learned. It is contested if the CEP has seen another send it too. */
    public record Claim(Publication publication, boolean contested) {}

    /** With no claims, coverage or journal. */
    public Health(
            String release, String notReady, long rekeys, List<Episode> alarms, List<Count> dropped, List<Flow> flows) {
        this(release, notReady, rekeys, alarms, dropped, flows, List.of(), Coverage.UNKNOWN, Journal.NONE);
    }

    public Health {
        claims = claims.stream().limit(LearnedStream.MAX_PER_CEP).toList();
        alarms = alarms.stream().limit(MAX_ITEMS).toList();
        dropped = dropped.stream().limit(MAX_ITEMS).toList();
        flows = flows.stream().limit(MAX_ITEMS).toList();
    }

    /** Without the part of its journal that an earlier report has handed over. */
    public Health since(Health earlier) {
        return new Health(
                release, notReady, rekeys, alarms, dropped, flows, claims, coverage, journal.since(earlier.journal));
    }

    /** Whether readiness, the alarms that stand, the streams in trouble or the claims differ, or the journal has grown. */
    public boolean isNewsAfter(Health earlier) {
        return !notReady.equals(earlier.notReady)
                || !concerns().equals(earlier.concerns())
                || !coverage.rules().equals(earlier.coverage.rules())
                || !claims.equals(earlier.claims)
                || !journal.since(earlier.journal).isEmpty();
    }

    private List<String> concerns() {
        return Stream.concat(
                        alarms.stream().map(alarm -> alarm.kind() + " " + alarm.subject()),
                        flows.stream().filter(flow -> !flow.trouble.isEmpty()).map(Flow::name))
                .toList();
    }

    static Health read(WireReader in) {
        return new Health(
                in.text(),
                in.text(),
                in.i64(),
                in.list(MAX_ITEMS, Episode::read),
                in.list(MAX_ITEMS, item -> new Count(item.text(), item.i64())),
                in.list(
                        MAX_ITEMS,
                        item -> new Flow(
                                item.i64(),
                                item.text(),
                                item.u8() != 0,
                                item.text(),
                                item.i32(),
                                item.i64(),
                                item.text())),
                in.list(LearnedStream.MAX_PER_CEP, item -> new Claim(Publication.read(item), item.u8() != 0)),
                Coverage.read(in),
                Journal.read(in));
    }

    WireWriter write(WireWriter out) {
        out.remark(release)
                .remark(notReady)
                .i64(rekeys)
                .list(alarms, (item, alarm) -> alarm.write(item))
                .list(dropped, (item, count) -> item.remark(count.reason).i64(count.frames))
                .list(
                        flows,
                        (item, flow) -> item.i64(flow.stream)
                                .remark(flow.name)
                                .u8(flow.sending ? 1 : 0)
                                .remark(flow.algorithm)
                                .i32(flow.framesPerSecond)
                                .i64(flow.quietMillis)
                                .remark(flow.trouble))
                .list(claims, (item, claim) -> claim.publication.write(item).u8(claim.contested ? 1 : 0));
        return journal.write(coverage.write(out));
    }
}
