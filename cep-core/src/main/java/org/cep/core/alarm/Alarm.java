package org.cep.core.alarm;

import java.util.Locale;
import java.util.Optional;

/**
 * A fault that lasts until its cause is gone. Its kind and subject tell it from others, while its detail may change.
 *
 * @param subject the stream, port or peer, or empty
 * @param peer the other CEP that it is about, or empty
 */
public record Alarm(Kind kind, String detail, String subject, String peer, Optional<Attack> attack) {
    /** The subjects of {@link Kind#PORT_DOWN}. */
    public static final String BUS_PORT = "bus";

    public static final String DEVICE_PORT = "device";

    public Alarm(Kind kind, String detail) {
        this(kind, detail, "", "", Optional.empty());
    }

    public Alarm about(String newSubject) {
        return about(newSubject, "");
    }

    public Alarm about(String newSubject, String newPeer) {
        return new Alarm(kind, detail, newSubject, newPeer, attack);
    }

    public Alarm saying(String newDetail) {
        return new Alarm(kind, newDetail, subject, peer, attack);
    }

    /** Every kind of alarm, with what it means for the traffic. */
    public enum Kind {
        AUTHORITY_UNREACHABLE(
                "traffic and rekeys go on; directory changes arrive only through peers",
                "see that cep-authority serve runs; cep doctor tries each of its addresses"),
        PEER_UNREACHABLE(
                "if that CEP has power it may still forward under the keys that are held, but they cannot change, and it may miss a revocation",
                "check that CEP's power, cable and service; cep doctor tries its address"),
        PEER_ONE_WAY(
                "that peer cannot grant its keys, so after a restart of either CEP its frames cannot be opened here",
                "let it connect to this CEP's control address, through any firewall; cep status there gives the reason"),
        CEP_CLONED(
                "only one of the two is given keys; the other's device is cut off from what is sealed",
                "enrol the copy under a name of its own with cep enroll --replace; if nobody made a copy, the key is stolen: revoke it"),
        MTU_MISMATCH(
                "sealed frames are cut into pieces that fit the smaller MTU, down to 1500; any that are still too long are lost there",
                "give every CEP's bus port the same MTU"),
        WIRE_VERSION(
                "no keys can be exchanged with it, so only plain frames can pass between the two",
                "upgrade the older one; the changelog says how to do that in a running station"),
        DELAY_LIMIT_WIDENED(
                "fresh frames pass, but one that was held back may get in later than protection.max-delay",
                "restore the control traffic from that CEP; cep status shows the limit in force"),
        INSIDER_FORGING(
                "no such frame gets in where the stage is enforce",
                "a CEP on the bus, or a thief of its keys, is forging: find its switch port, and revoke it"),
        TAGS_SHARED(
                "a subscriber of those streams can forge them to the few that share its tag",
                "list the streams in the policy, with at most 32 subscribers or as pairwise"),
        DIRECTORY_BEHIND(
                "a revocation or a change of policy may not be in force here",
                "look for something on the control network that loses messages; cep doctor tries each address"),
        REKEY_OVERDUE(
                "the old key stays in use until its usage limit",
                "bring that CEP back, or revoke it if it is gone for good"),
        ALGORITHM_REFUSED(
                "that peer cannot be given the key",
                "make its protection.accept and this CEP's algorithms agree, and reload"),
        CHANGE_PENDING(
                "the frames concerned are treated as before, so that none is lost",
                "bring that CEP back, or revoke it if it is gone for good"),
        ALGORITHM_WITHDRAWN(
                "a frame algorithm stays in use; under a withdrawn KEM or identity, keys cannot change",
                "name an algorithm that the authority allows under protection, and reload"),
        IDENTITY_OUTDATED(
                "traffic goes on; this CEP still signs with its old identity key",
                "see that protection.identity is allowed and that the authority can be reached"),
        REVOKED("this CEP seals and opens nothing", "ask for a new invitation, and run cep enroll with it"),
        DIRECTORY_REFUSED(
                "the directory that is held stays in force",
                "let this CEP reach the authority, which catches up from it; find out who restored a backup"),
        PORT_DOWN("nothing crosses this CEP", "check the cable, the adapter and the far end"),
        PORTS_SWAPPED(
                "past monitor, frames are lost in both directions",
                "the device belongs on ports.device, and the switch on ports.bus"),
        WRONG_DEVICE(
                "this CEP does not seal that device's frames, so they are lost past monitor",
                "correct the address with cep-authority assign, or put the CEP into the right cable"),
        CONTROL_DOWN(
                "peers cannot grant this CEP their keys",
                "give the host the address in control.listen, or free the port"),
        STATE_UNWRITABLE(
                "after a restart this CEP would begin with an older directory",
                "free space on the state folder's disk, or repair it"),
        EVIDENCE_UNWRITABLE(
                "traffic goes on; frames signed under new keys cannot be shown to a third party from this CEP's evidence",
                "free space on the state folder's disk, or repair it"),
        EXCEPTION_OPEN(
                "anyone on the bus can forge these frames until it expires; cep allow --cancel ends it",
                "cancel it when the test is over"),
        KERNEL_RULES_FAILED(
                "no frame crosses from that port",
                "see the reason; if it lasts, set ports.offload to false and restart"),
        CONFIG_REFUSED("the previous configuration stays in force", "correct the file, and run cep reload"),
        RULES_REFUSED(
                "the central rules that this CEP had before stay in force",
                "correct them at the authority or use cep-authority rules revert; or change this CEP's file, and reload"),
        STREAM_SILENT(
                "the stream's subscribers are without it",
                "follow the cause that cep status gives; if it is gone for good, cep status --forget-silent"),
        STREAM_ATTACKED(
                "no such frame gets in where the stage is enforce; at an earlier stage they may reach the device",
                "find the switch port from which they come; cep-authority samples saves some of them"),
        STREAM_IMITATED(
                "those frames are dropped where the stage is enforce",
                "if the stream has moved, use cep-authority streams move or correct the policy; otherwise examine that device"),
        STREAM_CONTESTED(
                "the frames of all of them are delivered",
                "give each device a name of its own, or say whose it is with cep-authority streams move --new"),
        STREAM_UNLEARNED(
                "it is delivered, but another enrolled device could imitate it",
                "let this CEP reach the authority; if it does, see whether cep-authority streams list is at its limit"),
        TAGS_FAILING(
                "no such frame gets in where the stage is enforce",
                "find the switch port of the source that cep status shows under bad-tag or bad-signature"),
        KERNEL_DROPS(
                "frames of any stream may be among them",
                "run cep doctor, and look for a flood or another program that takes the processor"),
        MONITORING_FAILED(
                "traffic goes on, but the monitoring system does not hear of it",
                "check the address, the collector or the folder that the alarm names");

        private final String consequence;
        private final String advice;

        Kind(String consequence, String advice) {
            this.consequence = consequence;
            this.advice = advice;
        }

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        public String consequence() {
            return consequence;
        }

        /** What the operator should do. */
        public String advice() {
            return advice;
        }
    }
}
