package org.cep.appliance.rules;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.cep.appliance.config.Allowance;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.net.Reply;

/** What {@code cep allow} asks on the admin socket: a line with a verb, then a line {@code name=value} for each option. */
public final class AllowRequest {
    public static final String PREFIX = "allow-";
    public static final String LIST = PREFIX + "list";

    private static final String OPEN = PREFIX + "open";
    private static final String CANCEL = PREFIX + "cancel";

    private AllowRequest() {}

    /** Refuses here whatever the CEP would, which includes any value with a line break. */
    public static String open(Map<String, String> options) {
        Allowance.of(options);
        return OPEN
                + options.entrySet().stream()
                        .map(option ->
                                "\n" + option.getKey() + "=" + option.getValue().replace('\n', ' '))
                        .collect(Collectors.joining());
    }

    public static String cancel(String which) {
        return CANCEL + "\nwhich=" + Text.printable(which.strip());
    }

    public static Reply answer(String request, ActiveRules book, long nowNanos) {
        String[] lines = request.split("\n", -1);
        Map<String, String> options = new HashMap<>();
        Stream.of(lines)
                .skip(1)
                .map(line -> line.split("=", 2))
                .forEach(pair -> options.put(pair[0], pair.length == 2 ? pair[1] : ""));
        try {
            String answer = switch (lines[0]) {
                case OPEN -> book.open(Allowance.of(options), nowNanos);
                case CANCEL -> book.cancel(options.getOrDefault("which", ""));
                case LIST -> book.list(nowNanos);
                default -> throw new Problem("the running CEP does not know the request " + Text.quote(lines[0]));
            };
            return new Reply(0, answer, "");
        } catch (Problem problem) {
            return new Reply(1, "", "cep allow: " + problem.getMessage() + "\n");
        }
    }
}
