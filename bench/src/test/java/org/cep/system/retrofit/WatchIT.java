package org.cep.system.retrofit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.cep.bench.lab.Authority;
import org.cep.bench.lab.Await;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.Lab;
import org.junit.jupiter.api.Test;

/** A real CEP's reports reach the real authority's page, and the audit log's head reaches its events. */
class WatchIT {
    private static final ObjectMapper JSON = new ObjectMapper();

    @Test
    void pageFollowsACepAndEventsCarryTheHead() throws IOException {
        try (Lab lab = Lab.withManagementNetwork()) {
            Authority authority = lab.authority();
            authority.daemon().kill();
            Files.writeString(
                    authority.state().resolve("authority.yaml"),
                    "events: {file: events.jsonl}\n",
                    StandardOpenOption.APPEND);
            authority.daemon().start();
            Box box = lab.addBox("relay", ThreeBays.QUICK);
            lab.protect();
            String token = authority.command("page").output().replaceFirst(".*#token=", "");
            Await.until(
                    "a healthy CEP",
                    () -> station(authority, token)
                            .at("/bus/ceps/items/0/grade")
                            .asText()
                            .equals("ok"));

            box.daemon().kill();
            Await.until(
                    "its loss",
                    () -> station(authority, token)
                            .at("/bus/alarms/items/0/alarm/kind")
                            .asText()
                            .equals("not-reporting"));

            String head = station(authority, token).path("auditHead").asText();
            authority.daemon().signal("TERM");
            assertThat(authority.daemon().awaitExit()).isZero();
            assertThat(authority.state().resolve("events.jsonl"))
                    .content()
                    .contains(head, "invited relay")
                    .doesNotContain(token);
            assertThat(authority.daemon().log()).contains("cep-authority page").doesNotContain(token);
            assertThat(authority.command("audit", "--head", head).output())
                    .contains("passes through every expected head");
        }
    }

    private static JsonNode station(Authority authority, String token) {
        return authority.host().inside(() -> {
            URLConnection page =
                    URI.create("http://127.0.0.1:61880/data/station").toURL().openConnection(Proxy.NO_PROXY);
            page.setRequestProperty("Authorization", "Bearer " + token);
            try (InputStream in = page.getInputStream()) {
                return JSON.readTree(in);
            }
        });
    }
}
