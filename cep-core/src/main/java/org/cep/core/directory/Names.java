package org.cep.core.directory;

import java.util.regex.Pattern;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;

/** The rules for the names of CEPs, buses and IEDs. */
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

    /** IED names come from SCL files, so any printable text will do. Letter case matters, as it does there. */
    public static String checkIed(String ied) {
        if (ied.isBlank()
                || ied.length() > 64
                || ied.contains("\uFFFD")
                || !Text.printable(ied).equals(ied)) {
            throw new Problem(Text.quote(ied) + " is not a usable IED name: give from 1 to 64 printable characters");
        }
        return ied;
    }
}
