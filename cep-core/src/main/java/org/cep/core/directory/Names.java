package org.cep.core.directory;

import java.util.regex.Pattern;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** The rule for the names of CEPs and buses. */
public final class Names {
    private static final Pattern FORM = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");

    private Names() {}

    public static String check(String name) {
        if (!FORM.matcher(name).matches()) {
            throw new Problem(Text.quote(name) + " is not a usable name: start with a letter or digit, and use up to 64"
                    + " letters, digits, dots, dashes and underscores");
        }
        return name;
    }
}
