package org.cep.core.envelope;

import java.util.Locale;

/** Every reason for which a frame is dropped. */
public enum Drop implements Verdict {
    UNPROTECTED(
            "a plain frame came from the bus, and no rule lets it in",
            "see to any stream-attacked alarm first; if the sender has a CEP, see cep status there; if not, add a"
                    + " bypass rule, or use cep allow for a test set"),
    RULE("a rule says to drop it", "if that is not meant, find the rule by its hits and change it"),
    MAC_CONTROL(
            "PAUSE and other frames of EtherType 0x8808 belong to one link, and are never forwarded",
            "nothing; if there are many, turn flow control off at their sender"),
    MALFORMED("the frame or its envelope is cut short or misshapen", "look for a faulty cable or switch"),
    WIRE_VERSION(
            "the envelope is of a wire version that this release does not speak",
            "upgrade the sender's CEP or this one, as the changelog says"),
    UNKNOWN_SOURCE(
            "the envelope's source address is bound to no other CEP",
            "at the authority, see whether the sender was revoked or is on another bus"),
    NOT_SUBSCRIBED(
            "the frame is meant for other devices",
            "nothing, unless the device needs the stream: then add it to the subscribers"),
    NO_KEY(
            "the sender has not granted the envelope's key",
            "if it lasts, run cep doctor at both ends: the two CEPs cannot exchange keys"),

    FOREIGN_STREAM(
            "the directory gives this stream to another publisher",
            "correct the policy or the CEP's IEDs, or use cep allow for a test set; otherwise a device imitates another"),
    DUPLICATE("the device already has this frame, as a plain twin or from the other PRP LAN", "nothing"),
    BAD_TAG(
            "the frame was forged or altered",
            "find the source's switch port: there is an attacker, or something rewrites frames"),
    BAD_SUBSCRIBER_TAG(
            "one who holds the key made the frame, but not its publisher",
            "another CEP on the bus is forging: find the source's switch port, and revoke the CEP behind it"),
    BAD_SIGNATURE(
            "the tags are right, but the sender did not sign the frame",
            "the publisher's CEP is faulty, or the stream's tags are shared and a subscriber is forging"),
    STALE(
            "the frame was older than protection.max-delay",
            "look for an overloaded or paused CEP, or someone who holds frames back"),
    REPLAY(
            "the frame was seen before, or is older than the key's grant",
            "look for a loop, a mirror port or joined PRP LANs; failing that, an attacker"),
    OUT_OF_ORDER(
            "a later frame of its stream was already delivered",
            "look for two paths through the bus, or someone who holds frames back"),
    INCOMPLETE(
            "some pieces of the frame did not arrive in time",
            "look for loss on the bus; a larger bus MTU avoids pieces"),
    UNBOUND_SOURCE(
            "the device's source address is not bound to this CEP",
            "bind the address with cep-authority assign, or see whether the ports are swapped"),
    UNKNOWN_DESTINATION(
            "the destination address is bound to no other CEP", "give the destination a CEP, or add a bypass rule"),
    KEY_TIMEOUT(
            "the destination's CEP did not take a key in time",
            "run cep doctor to see whether that CEP can be reached"),
    KEY_EXHAUSTED(
            "the key reached its usage limit before it was replaced",
            "lower protection.rekey-after-frames, and see to any overdue rekey"),
    OVERLOADED("frames came faster than they could be signed or verified", "use ML-DSA only for slow streams"),
    OVERSIZED(
            "the frame is too long to capture, or to carry in 16 pieces",
            "run cep doctor to check the MTUs and offloads"),
    SEND_FAILED(
            "the outgoing port is down, its queue is full, or its MTU is too small",
            "check that port's link and speed, and run cep doctor"),
    NO_PROCESS(
            "the frame needed the CEP's process, and there was none",
            "see the log for why the process ended; HMAC-SHA256 and ChaCha20-Poly1305 need none"),
    KERNEL(
            "the kernel's receive ring was full",
            "run cep doctor; use af-packet, and filter unwanted multicast at the switch");

    private final String meaning;
    private final String advice;

    Drop(String meaning, String advice) {
        this.meaning = meaning;
        this.advice = advice;
    }

    /** The name in status output. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Whether frames are dropped for this reason when all is well. */
    public boolean isRoutine() {
        return this == RULE || this == MAC_CONTROL || this == NOT_SUBSCRIBED || this == DUPLICATE;
    }

    public String meaning() {
        return meaning;
    }

    /** What the operator should do. */
    public String advice() {
        return advice;
    }
}
