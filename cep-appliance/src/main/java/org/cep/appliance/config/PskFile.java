package org.cep.appliance.config;

import static java.nio.file.attribute.PosixFilePermission.GROUP_READ;
import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;

import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Set;
import java.util.stream.IntStream;
import org.cep.core.crypto.Psk;
import org.cep.core.crypto.Secret;
import org.cep.core.wire.Problem;
import org.cep.core.wire.Text;
import org.cep.host.cli.Failures;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads the site key. No message quotes the file's contents. */
final class PskFile {
    private static final int MAX_FILE_BYTES = 4096;
    /** Thirty-two random bytes have about thirty different values. */
    private static final int FEWEST_VALUES = 8;

    private static final String RECIPE = "; make one with 'openssl rand -hex 32'";

    private PskFile() {}

    static Psk read(Path file) {
        String name = Text.printable(file.toString());
        try {
            checkPrivate(file, name);
            try (Reader text = new UnicodeReader(Files.newInputStream(file))) {
                return Psk.of(Secret.copyOf(parse(text.readAllAsString(), name)));
            }
        } catch (CharacterCodingException e) {
            throw new Problem(name + " is not UTF-8 text" + RECIPE, e);
        } catch (IOException e) {
            throw new Problem(Text.printable(Failures.describe(e)), e);
        }
    }

    /** Root may share its file with one group, which is how a service gets to read what it must not change. */
    private static void checkPrivate(Path file, String name) throws IOException {
        PosixFileAttributes attributes = Files.readAttributes(file, PosixFileAttributes.class);
        if (!attributes.isRegularFile() || attributes.size() > MAX_FILE_BYTES) {
            throw new Problem(name + " is not a file of at most " + MAX_FILE_BYTES + " bytes" + RECIPE);
        }
        Set<PosixFilePermission> granted = attributes.permissions();
        boolean roots = Files.getAttribute(file, "unix:uid").equals(0);
        if (!Collections.disjoint(granted, Set.of(OTHERS_READ, OTHERS_WRITE, GROUP_WRITE))
                || (granted.contains(GROUP_READ) && !roots)) {
            throw new Problem(name + " is open to other users; run 'chmod " + (roots ? "640" : "600") + "' on it");
        }
    }

    private static byte[] parse(String text, String name) {
        String digits = text.replaceAll("[\\s\\h]", "");
        if (!digits.chars().allMatch(HexFormat::isHexDigit)) {
            throw new Problem(name + " holds something other than hexadecimal digits" + RECIPE);
        }
        if (digits.length() < 2 * Psk.MIN_LENGTH || digits.length() % 2 != 0) {
            throw new Problem(name + " has " + digits.length() + " digits, and needs an even number from "
                    + 2 * Psk.MIN_LENGTH + " up" + RECIPE);
        }
        byte[] key = HexFormat.of().parseHex(digits);
        if (IntStream.range(0, key.length).map(at -> key[at]).distinct().count() < FEWEST_VALUES) {
            throw new Problem(name + " is not random" + RECIPE);
        }
        return key;
    }
}
