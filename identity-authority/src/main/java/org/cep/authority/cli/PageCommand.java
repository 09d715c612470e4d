package org.cep.authority.cli;

import org.cep.authority.audit.Change;
import org.cep.authority.store.Database;
import org.cep.authority.store.PageAccess;
import org.cep.authority.store.WebSettings;
import org.cep.core.wire.Problem;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "page",
        description =
                "Print the link that opens the page. It holds the access token, so keep it as you would a password.")
final class PageCommand extends StateCommand {
    @Option(names = "--renew", description = "Make a new token first. That shuts out every browser with the old one.")
    private boolean renew;

    @Override
    public Integer call() {
        WebSettings web = home().settings().web();
        if (!web.enabled()) {
            throw new Problem("the page is switched off by web.enabled in authority.yaml");
        }
        if (renew && !web.needsToken()) {
            throw new Problem("the page takes no token, as authority.yaml gives it a certificate or token: false");
        }
        PageAccess access = new PageAccess(home().folder());
        String address = access.address();
        if (renew) {
            try (Database database = home().open()) {
                access.renew();
                database.audit().append(Change.of("login", "renewed the page's access token"));
            }
        }
        out().println(web.needsToken() ? access.link(address) : address);
        return 0;
    }
}
