package org.cep.fuzz;

import static org.cep.fuzz.Oracle.attempt;
import static org.cep.fuzz.Oracle.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.cep.core.control.Membership;
import org.cep.core.control.Message;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.Secret;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Delta;
import org.cep.core.directory.Directory;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Signer;
import org.cep.core.keys.GrantPayload;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.WireReader;
import org.cep.core.wire.WireWriter;

/** Control messages, what they carry, the stored files, and whole conversations with both kinds of listener. */
public final class ControlFuzzer {
    private static final int MESSAGE = 0;
    private static final int PARCEL = 1;
    private static final int DELTA = 2;
    private static final int STORED_DIRECTORY = 3;
    private static final int MEMBERSHIP = 4;
    private static final int PRIVATE_KEY = 5;
    private static final int CALL_TO_CEP = 6;
    private static final int CALL_TO_AUTHORITY = 7;
    private static final Listeners LISTENERS = new Listeners();

    private ControlFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length == 0) {
            return;
        }
        byte[] bytes = Step.rest(input);
        Algorithms algorithms = LISTENERS.rig().algorithms();
        switch (input[0] & 7) {
            case MESSAGE -> roundTrip(bytes, Message::decode, Message::encode);
            case PARCEL ->
                attempt(() -> GrantPayload.decode(bytes))
                        .ifPresent(parcel -> check(parcel.keys().size() <= Message.MAX_KEYS, "a grant is bounded"));
            case DELTA ->
                attempt(() -> WireReader.whole(bytes, "a delta", Delta::read)).ifPresent(ControlFuzzer::apply);
            case STORED_DIRECTORY ->
                attempt(() -> SignedDirectory.decode(
                                bytes, LISTENERS.rig().authority().identity(), algorithms))
                        .ifPresent(ControlFuzzer::checkGenuine);
            case MEMBERSHIP -> roundTrip(bytes, Membership::decode, Membership::encode);
            case PRIVATE_KEY ->
                attempt(() -> Signer.decode(
                                Secret.copyOf(bytes),
                                algorithms,
                                LISTENERS.rig().random()))
                        .ifPresent(signer ->
                                check(signer.encode().reveal().length == bytes.length, "a key file is read whole"));
            case CALL_TO_CEP -> LISTENERS.callCep(Step.split(bytes));
            default -> LISTENERS.callAuthority(Step.split(bytes));
        }
    }

    static List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        LISTENERS.messages().forEach(message -> seeds.add(Step.chosen(MESSAGE, message.encode())));
        seeds.add(Step.chosen(PARCEL, LISTENERS.parcel()));
        seeds.add(Step.chosen(
                DELTA, Delta.whole(LISTENERS.later()).write(new WireWriter()).toArray()));
        seeds.add(Step.chosen(STORED_DIRECTORY, LISTENERS.later().encode()));
        seeds.add(Step.chosen(MEMBERSHIP, LISTENERS.member().self().membership().encode()));
        seeds.add(Step.chosen(PRIVATE_KEY, LISTENERS.member().signer().encode().reveal()));
        LISTENERS.callsToCep().forEach(call -> seeds.add(Step.chosen(CALL_TO_CEP, Step.join(call))));
        LISTENERS.callsToAuthority().forEach(call -> seeds.add(Step.chosen(CALL_TO_AUTHORITY, Step.join(call))));
        return seeds;
    }

    private static <T> void roundTrip(byte[] bytes, Function<byte[], T> decode, Function<T, byte[]> encode) {
        attempt(() -> decode.apply(bytes))
                .ifPresent(value -> check(
                        decode.apply(encode.apply(value)).equals(value),
                        "what was read can be written and read again"));
    }

    /** The signature would keep the fuzzer from the entries, so they are also read as if it were good. */
    private static void apply(Delta delta) {
        attempt(() -> delta.applyTo(Map.of())).ifPresent(ControlFuzzer::checkGenuine);
        Map<String, Bytes> entries = new HashMap<>();
        delta.changes().forEach(change -> entries.put(change.getKey(), change.getValue()));
        attempt(() -> new Directory("default", 1, entries)).ifPresent(directory -> {
            for (Binding binding : directory.bindings()) {
                check(!directory.isRevoked(binding.cepId()), "no revoked CEP is bound");
                binding.devices()
                        .forEach(device ->
                                check(directory.byDevice(device).equals(Optional.of(binding)), "a device has one CEP"));
            }
        });
    }

    private static void checkGenuine(SignedDirectory directory) {
        check(
                directory
                        .directory()
                        .entries()
                        .equals(LISTENERS.later().directory().entries()),
                "only what the authority signed is taken");
    }
}
