package org.cep.authority.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.cep.authority.history.AttackSample;
import org.cep.authority.history.HistoryBatch;
import org.cep.authority.store.Database;
import org.cep.authority.store.History;
import org.cep.authority.store.PageAccess;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Endpoint;
import org.cep.host.cli.Json;
import org.cep.host.file.StateDirectory;
import org.cep.host.http.HttpServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** The page in a real browser. Screenshots are left in identity-authority/target/page. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PageTest {
    private static final Path TARGET = Path.of(System.getProperty("cep.root", "."))
            .resolve("identity-authority/target/page")
            .toAbsolutePath();
    private static final String FITS = "document.documentElement.scrollWidth <= document.documentElement.clientWidth";
    private static final List<String> HOSTILE = List.of(
            "<img src=x onerror=\"window.pwned=1\">",
            "</td></table><script>window.pwned=1</script>",
            "\"' onclick='window.pwned=1' &amp; #%=+",
            "__proto__",
            "W".repeat(64),
            "ממסר הגנה");

    private final Path folder = Files.createTempDirectory(Files.createDirectories(TARGET), "profile");
    private final Browser browser = new Browser(folder);
    private final PageAccess access = new PageAccess(new StateDirectory(folder));
    private final List<Throwable> faults = new CopyOnWriteArrayList<>();
    private Database database = Database.inMemory();

    PageTest() throws IOException, InterruptedException {}

    @BeforeEach
    void useDesktop() throws Exception {
        browser.resize(1366, 900);
    }

    @AfterEach
    void forgetStation() {
        database.close();
        database = Database.inMemory();
        assertThat(faults).isEmpty();
    }

    @AfterAll
    void stop() {
        browser.close();
        database.close();
    }

    @Test
    void hostileNamesStayTextInEveryView() throws Exception {
        Substation bus = new Substation("odd", HOSTILE, 1, 2);
        bus.switchOff(0);
        database.put(bus.directory());
        try (HttpServer _ = open(bus)) {
            assertThat(text("matrix")).contains(HOSTILE);
            assertThat(text("ceps")).contains(HOSTILE);
            assertThat(text("alarms")).contains(HOSTILE.getFirst());
            for (String publisher : HOSTILE) {
                browser.value("[...document.querySelectorAll('#matrix a')].find(a => a.title.startsWith("
                        + Json.write(publisher + " →") + ")).click()");
                awaitText("detail", publisher + "/PROT/Trip0");
            }
            browser.click("#ceps [data-key=cep-0001] a");
            awaitText("detail", "Identity key");
            assertThat(text("detail")).contains(HOSTILE.get(0), HOSTILE.get(1));
            assertThat(browser.value(FITS)).isEqualTo("true");
            browser.screenshot(TARGET.resolve("hostile.png"));
            browser.click("#views a[href*=history]");
            awaitText("past", HOSTILE.getFirst());
            browser.click("#views a[href*=audit]");
            awaitText("audit", HOSTILE.get(1));

            assertThat(browser.value(
                            "typeof pwned + document.querySelectorAll('body :is(script, img, [onclick])').length"))
                    .isEqualTo("undefined1");
            assertThat(browser.complaints()).isEmpty();
        }
    }

    @Test
    void amongTwoHundredCepsTheCauseComesFirstAndTheReaderKeepsTheirPlace() throws Exception {
        Substation large = Substation.of("lan-a", 200, 2, 5);
        try (HttpServer _ = open(large)) {
            assertThat(count("#ceps tbody tr") + " " + count("#matrix a:is(.ok, .permissive)"))
                    .isEqualTo("200 1000");
            browser.value(
                    "window.held = document.querySelector('#ceps [data-key=cep-0150] a'); held.focus({preventScroll: true});"
                            + "window.pane = document.getElementById('matrix'); pane.scrollTo(900, 700)");
            String place = "(pane.querySelector('tbody [data-key=RELAY_0030] th').getBoundingClientRect().top"
                    + " - pane.getBoundingClientRect().top) + ' ' + pane.scrollLeft";
            String before = browser.value(place);

            large.switchOff(150);
            awaitText("alarms", "consequences");
            assertThat(browser.value("document.querySelector('#matrix tbody th').textContent"))
                    .isEqualTo("RELAY_0150");
            assertThat(browser.value("document.activeElement === held && held === document.querySelector('#ceps a')"))
                    .isEqualTo("true");
            assertThat(browser.value(place)).isEqualTo(before).endsWith(" 900");
            assertThat(count("#alarms > ul > li")).isEqualTo("1");
            assertThat(text("alarms"))
                    .startsWith("not-reportingcep-0150")
                    .containsPattern("Since \\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ")
                    .contains("209 consequences");
            assertThat(text("totals")).contains("199 of 200 healthy");
            browser.screenshot(TARGET.resolve("large.png"));
            assertThat(browser.complaints()).isEmpty();
        }
    }

    @Test
    void backRetracesEachStepAndALinkShowsTheSameWithoutHoldingTheToken() throws Exception {
        Substation second = Substation.of("lan-b", 6, 1, 2);
        second.revoke(5);
        try (HttpServer server = open(Substation.of("lan-a", 3, 1, 1), second)) {
            browser.click("#buses [data-key=lan-b]");
            awaitText("ceps", "cep-0005Revoked");
            browser.type("#filter", "permissive");
            browser.await("document.querySelectorAll('#ceps tbody tr').length === 1");
            assertThat(count("#matrix a.ok")).as("green is for enforce").isEqualTo("0");
            browser.click("#matrix a.permissive");
            awaitText("detail", "a forged frame may get in");
            assertThat(browser.value("document.getElementById('view').getBoundingClientRect().right - 20"
                            + " <= document.getElementById('panel').getBoundingClientRect().left"))
                    .isEqualTo("true");
            String link = browser.value("location.href");
            assertThat(link + browser.value("document.body.innerHTML + navigation.entries().map(entry => entry.url)"))
                    .doesNotContain(access.link("").substring("#token=".length()));

            browser.value("history.back()");
            browser.await("document.getElementById('panel').hidden && document.activeElement.matches('#matrix a')");
            browser.value("history.back()");
            browser.await(
                    "document.getElementById('filter').value === '' && document.querySelectorAll('#ceps tbody tr').length === 6");
            browser.value("history.back()");
            browser.await("document.querySelectorAll('#ceps tbody tr').length === 3");

            browser.value("location.hash = 'bus=lan-c'");
            awaitText("mistake", "no bus named “lan-c”");
            assertThat(browser.value("document.getElementById('ceps').checkVisibility()"))
                    .isEqualTo("false");
            assertThat(browser.complaints()).isEmpty();

            access.renew();
            browser.value("location.href = " + Json.write(link));
            awaitText("pulse", "Locked");
            assertThat(browser.value("document.body.innerText"))
                    .contains("cep-authority page")
                    .doesNotContain("RELAY", "lan-");
            browser.type("#token", access.link("http://" + server.endpoint() + "/"));
            browser.click("#lock button");
            awaitText("pulse", "Live");
            assertThat(browser.value("document.body.innerText")).contains("a forged frame may get in");
        }
    }

    @Test
    void onAPhoneAnAttackIsReadDownloadedAcknowledgedAndFoundInTheLog() throws Exception {
        Substation bus = Substation.of("bus", 6, 1, 2);
        bus.attack(2);
        browser.resize(360, 740);
        try (HttpServer _ = open(bus)) {
            AttackSample frame = new AttackSample(1, Instant.now(), "unprotected", 60, Bytes.of(new byte[60]));
            database.history()
                    .store(
                            new HistoryBatch(List.of(), List.of(frame), List.of(), List.of()),
                            new History.Mark(Instant.now(), false));
            assertThat(text("alarms")).contains("stream-attacked", "100 frames, none got in");
            browser.screenshot(TARGET.resolve("phone.png"));
            browser.click("#ceps [data-key=cep-0005] a");
            awaitText("detail", "Identity key");
            assertThat(browser.value(FITS + " && scrollY === 0 && document.activeElement.id === 'panel'"
                            + " && !document.getElementById('filter').checkVisibility()"))
                    .isEqualTo("true");
            browser.pressEscape();
            browser.await("document.activeElement.textContent === 'cep-0005'");
            assertThat(browser.value(FITS
                            + " && scrollY > 0 && document.activeElement.getBoundingClientRect().top < innerHeight"))
                    .isEqualTo("true");

            browser.click("#views a[href*=history]");
            browser.await("document.querySelector('#chart rect.fault')");
            assertThat(browser.value(FITS)).isEqualTo("true");
            browser.click("#past a.badge");
            browser.click("#samples");
            assertThat(text("detail")).contains("02:66:00:00:00:66", "RELAY_0001/PROT/Trip0");
            browser.type("#note", "Port 7 & <b>");
            browser.click("#acknowledge button");
            awaitText("detail", "token at 127.0.0.1NotePort 7 & <b>");
            browser.screenshot(TARGET.resolve("alarm.png"));
            assertThat(browser.download("alarm-1.pcapng"))
                    .startsWith(0x0a, 0x0d, 0x0d, 0x0a)
                    .hasSizeGreaterThan(120);

            database.put(bus.directory());
            browser.click("#views a[href*=audit]");
            browser.await("document.querySelectorAll('#audit tbody tr').length === 2");
            choose("action", "acknowledgement");
            browser.await("document.querySelectorAll('#audit tbody tr').length === 1");
            assertThat(browser.value(FITS) + text("audit")).startsWith("true").contains("stream-attacked at cep-0002");
            choose("to", "2001-02-03");
            awaitText("audit", "No entry matches");
            assertThat(browser.complaints()).isEmpty();
            browser.value("location.hash = 'view=history&from=2001-02-30'");
            awaitText("mistake", "is not a date");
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
        TokenCheck site = new TokenCheck(new PageRoutes(new ModelledStation(database, buses), database), access);
        HttpServer server = new HttpServer(new Endpoint("127.0.0.1", 0), Optional.empty(), site, faults::add);
        browser.open(access.link("http://" + server.endpoint() + "/"));
        return server;
    }

    /** For a list or a date, whose pop-up is not part of the page. */
    private void choose(String id, String value) throws IOException, InterruptedException {
        browser.value("{const control = document.getElementById('" + id + "'); control.value = '" + value
                + "'; control.dispatchEvent(new Event('input'))}");
    }

    private String count(String selector) throws IOException, InterruptedException {
        return browser.value("document.querySelectorAll('" + selector + "').length");
    }

    private String text(String id) throws IOException, InterruptedException {
        return browser.value("document.getElementById('" + id + "').textContent");
    }

    private void awaitText(String id, String text) throws IOException, InterruptedException {
        browser.await("document.getElementById('" + id + "').textContent.includes(" + Json.write(text) + ")");
    }
}
