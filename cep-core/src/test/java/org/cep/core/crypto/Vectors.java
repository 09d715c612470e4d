package org.cep.core.crypto;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.bouncycastle.util.test.FixedSecureRandom;
import org.cep.core.SharedData;

/** Reads the public test vectors. */
final class Vectors {
    private Vectors() {}

    static JsonNode read(String name) throws IOException {
        return new ObjectMapper().readTree(SharedData.file("vectors/" + name).toFile());
    }

    static byte[] hex(JsonNode vector, String field) {
        return HexFormat.of().parseHex(vector.required(field).asText());
    }

    /** The ACVP cases of one parameter set and function; the function is empty where the file has only one. */
    static List<JsonNode> acvp(String file, Algorithm algorithm, String function) throws IOException {
        return read(file)
                .required("testGroups")
                .valueStream()
                .filter(group -> group.path("parameterSet").asText().equals(algorithm.name()))
                .filter(group -> group.path("function").asText().equals(function))
                .flatMap(group -> group.required("tests").valueStream())
                .toList();
    }

    /** Yields these bytes and then fails. */
    static SecureRandom replaying(byte[]... bytes) {
        return new FixedSecureRandom(bytes);
    }

    static byte[] bytes(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    static byte[] flipped(byte[] bytes, int at) {
        byte[] copy = bytes.clone();
        copy[at] ^= (byte) (1 << (at % Byte.SIZE));
        return copy;
    }
}
