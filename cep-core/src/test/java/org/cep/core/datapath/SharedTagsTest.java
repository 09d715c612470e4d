package org.cep.core.datapath;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.envelope.Passed;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.MacAddress;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.KeyHolder;
import org.cep.core.rig.Rig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bus with more CEPs than a frame has room to tag. Most of them are only in the directory. */
class SharedTagsTest {
    private static final StreamAddress ADDRESS =
            new StreamAddress(EtherType.GOOSE, new MacAddress(Frames.MULTICAST), 1);

    private final Rig rig = new Rig();
    private final Cep publisher = rig.enrol("publisher");
    private final Cep subscriber = rig.enrol("subscriber");
    private final List<String> everyone = new ArrayList<>(List.of("subscriber"));

    @ParameterizedTest
    @CsvSource({"32, 0", "33, 1", "40, 1"})
    void frameNeverHasMoreThanThirtyTwoTags(int peers, long shared) {
        start(peers);
        assertThat(tags()).isEqualTo(32);
        assertThat(publisher.bridge().outbound().sharedTagFrames()).isEqualTo(shared);
    }

    @Test
    void streamWithFewSubscribersOrPairwiseKeepsATagForEach() {
        rig.change(directory -> directory.withStreams(List.of(stream(List.of("subscriber"), false))));
        start(40);
        assertThat(tags()).isOne();
        tell(List.of(stream(everyone, true)));
        assertThat(tags()).isEqualTo(40);
        assertThat(publisher.bridge().outbound().sharedTagFrames()).isZero();
    }

    @Test
    void tagsAreNotSharedBeforeEverySubscriberIsReadyForThat() {
        start(32);
        rig.enrol("one-more");
        rig.tell(publisher, rig.signed());
        assertThat(tags()).isEqualTo(33);
    }

    @Test
    void streamThatLeavesThePolicyKeepsItsTagsUntilItsSubscriberKnows() {
        rig.change(directory -> directory.withStreams(List.of(stream(List.of("subscriber"), false))));
        start(40);
        rig.wires().cut(subscriber.control());
        tell(List.of());
        assertThat(tags()).isOne();

        rig.wires().mend(subscriber.control());
        rig.passMillis(10_000);
        assertThat(tags()).isEqualTo(32);
    }

    @Test
    void oneWhoSharesOurTagCannotShutOutAStreamThatHasOurOwn() {
        rig.change(directory -> directory.withStreams(List.of(stream(List.of("subscriber"), false))));
        start(40);
        byte[] unlisted = publisher.seal(Frames.goose(publisher, 2, 0));
        unlisted[KeyHolder.header(unlisted) + KeyHolder.COUNTER] = 1;
        unlisted[KeyHolder.header(unlisted) + KeyHolder.STAMP + 1] = 1;

        assertThat(subscriber.fromBus(new KeyHolder(subscriber, unlisted).seal(unlisted)))
                .isEqualTo(Passed.OPENED);
        assertThat(tags()).isOne();
    }

    private void start(int peers) {
        while (everyone.size() < peers) {
            everyone.add(rig.enrol("absent" + everyone.size()).binding().name());
        }
        publisher.boot();
        subscriber.boot();
        rig.passMillis(200);
    }

    private void tell(List<StreamPolicy> policy) {
        rig.tell(publisher, rig.change(directory -> directory.withStreams(policy)));
        rig.passMillis(3000);
    }

    /** How many a trip has, which must arrive. */
    private int tags() {
        byte[] envelope = publisher.seal(Frames.goose(publisher));
        assertThat(subscriber.fromBus(envelope)).isEqualTo(Passed.OPENED);
        return (envelope.length - Frames.goose(publisher).length - 44) / 8;
    }

    private static StreamPolicy stream(List<String> subscribers, boolean pairwise) {
        return new StreamPolicy("trip", ADDRESS, "", "publisher", subscribers, Stage.ENFORCE, pairwise, "");
    }
}
