package org.cep.appliance.status;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.cep.appliance.config.EffectiveConfig;
import org.cep.core.alarm.Alarm;
import org.cep.core.keying.KeyingStatus;
import org.cep.core.keys.KeyStatus;
import org.cep.core.meter.Flow;
import org.cep.core.table.StreamRow;
import org.cep.host.cli.Json;
import org.cep.host.linux.KernelClock;

/** The status for programs. Fields may be added; none is removed or changes its meaning. */
public final class StatusJson {
    private static final int VERSION = 1;

    private StatusJson() {}

    public static String of(Status status) {
        KeyingStatus keying = status.keying();
        ObjectNode json = Json.object()
                .put("version", VERSION)
                .put("name", status.membership().name())
                .put("bus", status.membership().bus())
                .put("release", Status.RELEASE)
                .put("stage", status.table().stage().toString())
                .put("ready", status.ready())
                .put("warm", status.warm())
                .put("realTime", status.realTime().toString())
                .put("offload", status.whyNoKernelPath().isEmpty())
                .put("whyNoOffload", status.whyNoKernelPath())
                .put("rekeys", keying.rekeys())
                .put("directorySerial", keying.directorySerial())
                .put("authorityConnected", keying.authorityConnected())
                .put("authorityWireVersion", keying.authorityWireVersion());
        array(
                json,
                "ports",
                status.ports(),
                (item, port) -> item.put("name", port.name())
                        .put("open", port.open())
                        .put("carrier", port.carrier())
                        .put("mtu", port.mtu()));
        status.frames().forEach(json.putObject("frames")::put);
        counts(json.putObject("dropped"), status.dropped());
        counts(json.putObject("wouldDrop"), status.spared());
        array(json, "streams", status.streams(), StatusJson::stream);
        array(json, "flows", status.flows(), (item, stream) -> flow(item, stream, status));
        Map<Long, String> names = status.streamNames();
        array(json, "keys", keying.keys(), (item, key) -> key(item, key, names));
        array(
                json,
                "rules",
                status.ruleHits().entrySet(),
                (item, rule) -> item.put("name", rule.getKey())
                        .put("hits", rule.getValue())
                        .put("origin", EffectiveConfig.originOf(rule.getKey())));
        json.put("centralRules", status.settings().central().version());
        array(
                json,
                "protection",
                status.settings().protection(),
                (item, setting) -> item.put("key", setting.key())
                        .put("value", setting.value())
                        .put("origin", setting.origin()));
        array(json, "peers", keying.peers(), StatusJson::peer);
        array(json, "alarms", status.alarms(), StatusJson::alarm);
        return Json.write(json) + "\n";
    }

    private static <T> void array(ObjectNode json, String name, Collection<T> items, BiConsumer<ObjectNode, T> fill) {
        ArrayNode array = json.putArray(name);
        items.forEach(item -> fill.accept(array.addObject(), item));
    }

    private static void alarm(ObjectNode json, Alarm alarm) {
        json.put("kind", alarm.kind().label())
                .put("subject", alarm.subject())
                .put("detail", alarm.detail())
                .put("advice", alarm.kind().advice());
        long now = KernelClock.rawNanos();
        alarm.attack()
                .ifPresent(attack -> json.set(
                        "attack",
                        Json.object(
                                "sources",
                                attack.sources(),
                                "reasons",
                                attack.reasons(),
                                "frames",
                                attack.frames(),
                                "delivered",
                                attack.delivered(),
                                "firstAgoMillis",
                                (now - attack.firstNanos()) / 1_000_000,
                                "lastAgoMillis",
                                (now - attack.lastNanos()) / 1_000_000)));
    }

    private static void counts(ObjectNode json, List<Status.Dropped> drops) {
        drops.forEach(dropped -> json.put(dropped.reason().label(), dropped.count()));
    }

    private static void peer(ObjectNode json, KeyingStatus.PeerStatus peer) {
        json.put("name", peer.name())
                .put("control", peer.control().toString())
                .put("connected", peer.connected())
                .put("sending", peer.sending())
                .put("receiving", peer.receiving())
                .put("kem", peer.kem())
                .put("identity", peer.identity())
                .put("wireVersion", peer.wireVersion())
                .put("delayLimitMillis", Math.ceilDiv(peer.delayLimitNanos(), 1_000_000));
    }

    private static void stream(ObjectNode json, StreamRow stream) {
        json.put("name", stream.policy().name())
                .put("role", stream.route() == null ? "subscriber" : "publisher")
                .put("stage", stream.stage().toString())
                .put("treatment", Status.treatment(stream));
    }

    private static void flow(ObjectNode json, StreamStatus stream, Status status) {
        Flow flow = stream.flow();
        json.put("name", flow.name())
                .put("direction", stream.direction())
                .put("type", flow.type())
                .put("destination", flow.address().destination().toString())
                .put("appid", stream.appId())
                .put("source", flow.source().map(Object::toString).orElse(null))
                .put("inPolicy", flow.entry().isPresent())
                .put("state", flow.state().toString())
                .put("lost", flow.lost())
                .put("trouble", stream.trouble())
                .put("algorithm", stream.algorithm())
                .put("path", PathText.path(flow))
                .put("whyNotKernel", PathText.whyNotKernel(stream, status))
                .put("frames", flow.frames())
                .put("framesPerSecond", Math.round(flow.framesPerSecond() * 100) / 100.0)
                .putNull("quietMillis")
                .putNull("lastDrop");
        flow.quietNanos().ifPresent(nanos -> json.put("quietMillis", nanos / 1_000_000));
        flow.lastDrop()
                .ifPresent(drop -> json.putObject("lastDrop")
                        .put("reason", drop.reason().label())
                        .put("source", drop.source().toString())
                        .put("agoMillis", drop.agoNanos() / 1_000_000));
    }

    private static void key(ObjectNode json, KeyStatus key, Map<Long, String> streamNames) {
        json.put("id", HexFormat.of().toHexDigits(key.id()))
                .put("own", key.own())
                .put("peer", key.peer())
                .put("scope", Status.covered(key.scope(), streamNames))
                .put("algorithm", key.algorithm())
                .put("ageSeconds", key.ageNanos() / 1_000_000_000);
    }
}
