package org.cep.authority.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.cep.authority.store.Database;
import org.cep.core.wire.Endpoint;
import org.cep.host.cli.Json;
import org.cep.host.http.HttpServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** The page in a real browser. Screenshots are left in identity-authority/target/page. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PageTest {
    private static final Path TARGET = Path.of(System.getProperty("cep.root", "."))
            .resolve("identity-authority/target/page")
            .toAbsolutePath();
    private static final List<String> HOSTILE = List.of(
            "<img src=x onerror=\"window.pwned=1\">",
            "</td></table><script>window.pwned=1</script>",
            "\"' onclick='window.pwned=1' &amp; #%=+",
            "__proto__",
            "W".repeat(64),
            "ממסר הגנה");

    private final Browser browser = new Browser(Files.createTempDirectory(Files.createDirectories(TARGET), "profile"));
    private final Database database = Database.inMemory();
    private final List<Throwable> faults = new CopyOnWriteArrayList<>();

    PageTest() throws IOException, InterruptedException {}

    @AfterAll
    void stop() {
        browser.close();
        database.close();
        assertThat(faults).isEmpty();
    }

    @Test
    void hostileNamesStayTextInEveryView() throws Exception {
        Substation bus = new Substation("odd", HOSTILE, 1, 2);
        bus.switchOff(0);
        database.put(bus.directory());
        try (HttpServer _ = open(bus)) {
            browser.value("document.querySelector('#audit summary').click()");
            for (String pane : List.of("matrix", "ceps", "audit")) {
                assertThat(text(pane)).contains(HOSTILE);
            }
            assertThat(text("alarms")).contains(HOSTILE.getFirst());
            browser.screenshot(TARGET.resolve("hostile.png"));
            for (int publisher = 0; publisher < HOSTILE.size(); publisher++) {
                String name = Json.write(HOSTILE.get(publisher));
                browser.value("[...document.querySelectorAll('#matrix button')].find(b => b.dataset.publisher === "
                        + name + ").click()");
                browser.await("document.getElementById('detail').textContent.includes(" + name + " + '/PROT/Trip0')");
            }
            browser.value("document.querySelector('#ceps [data-cep=cep-0001]').click()");
            browser.await("document.getElementById('detail').textContent.includes('seen before')");
            assertThat(text("detail")).contains(HOSTILE.get(0), HOSTILE.get(1));
            browser.screenshot(TARGET.resolve("cep.png"));

            assertThat(browser.value(
                            "typeof pwned + document.querySelectorAll('body :is(script, img, [onclick])').length"))
                    .isEqualTo("undefined1");
            assertThat(browser.value("document.documentElement.scrollWidth <= innerWidth"))
                    .isEqualTo("true");
            assertThat(browser.complaints()).isEmpty();
        }
    }

    @Test
    void amongTwoHundredCepsTroubleComesFirstAndTheReaderKeepsTheirPlace() throws Exception {
        Substation large = Substation.of("lan-a", 200, 2, 5);
        try (HttpServer _ = open(large, Substation.of("lan-b", 4, 1, 2))) {
            assertThat(browser.value("document.querySelectorAll('#ceps tbody tr').length"))
                    .isEqualTo("200");
            assertThat(browser.value("document.querySelectorAll('#matrix button.ok').length"))
                    .isEqualTo("1000");
            browser.value(
                    "window.held = document.querySelector('#ceps [data-cep=cep-0150]'); held.focus({preventScroll: true});"
                            + "window.pane = document.getElementById('matrix'); pane.scrollTo(900, 700)");

            String place =
                    "(pane.querySelector('[data-publisher=RELAY_0030]').getBoundingClientRect().top - pane.getBoundingClientRect().top) + ' ' + pane.scrollLeft";
            String before = browser.value(place);

            large.switchOff(150);
            browser.await("document.querySelector('#matrix tbody th').textContent === 'RELAY_0150'");
            assertThat(browser.value(
                            "document.activeElement === held && held === document.querySelector('#ceps button')"))
                    .isEqualTo("true");
            assertThat(browser.value(place)).isEqualTo(before).endsWith(" 900");
            assertThat(
                            browser.value(
                                    "pane.querySelector('thead th').getBoundingClientRect().top - pane.getBoundingClientRect().top"))
                    .isEqualTo("0");
            assertThat(text("alarms"))
                    .startsWith("not-reportingcep-0150")
                    .containsOnlyOnce("peer-unreachable")
                    .contains("and 193 more");
            browser.value("pane.scrollTo(0, 0)");
            browser.screenshot(TARGET.resolve("large.png"));

            browser.value(
                    "const box = document.getElementById('filter'); box.value = 'Relay_0152'; box.dispatchEvent(new Event('input'))");
            browser.await("document.querySelectorAll('#matrix button').length === 10");
            browser.value("document.querySelector('#matrix button.fault').click()");
            browser.await(
                    "document.getElementById('detail').textContent.includes('does not report: look there first')");
            browser.screenshot(TARGET.resolve("pair.png"));

            browser.value("location.hash = 'bus=lan-b'");
            browser.await("document.querySelectorAll('#ceps tbody tr').length === 4");
            assertThat(browser.complaints()).isEmpty();
        }
    }

    @Test
    void newAuthoritySaysWhatToDoAndALostOneIsNotShownAsLive() throws Exception {
        try (HttpServer _ = open()) {
            assertThat(text("ceps")).contains("cep-authority invite");
        }
        browser.await("document.body.classList.contains('stale')");
        assertThat(text("outage")).contains("does not answer", "What you see is from");
    }

    private HttpServer open(Substation... buses) throws IOException, InterruptedException {
        PageRoutes site = new PageRoutes(() -> Substation.survey(System.nanoTime(), buses), database.audit());
        HttpServer server = new HttpServer(new Endpoint("127.0.0.1", 0), Optional.empty(), site, faults::add);
        browser.open("http://" + server.endpoint() + "/");
        return server;
    }

    private String text(String id) throws IOException, InterruptedException {
        return browser.value("document.getElementById('" + id + "').textContent");
    }
}
