package org.cep.core.keying;

import java.util.Locale;

/** A fault that lasts until its cause is gone. */
public record Alarm(Kind kind, String detail) {
    /** Every kind of alarm, with what it means for the traffic. */
    public enum Kind {
        AUTHORITY_UNREACHABLE("traffic and rekeys go on; directory changes arrive only through peers"),
        PEER_UNREACHABLE("traffic goes on under the keys that are held; keys cannot change"),
        REKEY_OVERDUE("the old key stays in use until its usage limit"),
        ALGORITHM_REFUSED("that peer cannot be given the key"),
        CHANGE_PENDING("the frames concerned are treated as before, so that none is lost"),
        ALGORITHM_WITHDRAWN("this CEP keeps the algorithm that it has, so that no frame is lost"),
        IDENTITY_OUTDATED("traffic goes on; this CEP still signs with its old identity key"),
        REVOKED("this CEP seals and opens nothing; enrol it again"),
        DIRECTORY_REFUSED("the directory that is held stays in force"),
        PORT_DOWN("nothing crosses this CEP"),
        CONTROL_DOWN("peers cannot grant this CEP their keys"),
        STATE_UNWRITABLE("after a restart this CEP would begin with an older directory"),
        EVIDENCE_UNWRITABLE(
                "traffic goes on; frames signed under new keys cannot be shown to a third party from this CEP's evidence"),
        EXCEPTION_OPEN("anyone on the bus can forge these frames until it expires; cep allow --cancel ends it"),
        KERNEL_RULES_FAILED("the CEP bypasses those frames itself, more slowly and not while it restarts"),
        CONFIG_REFUSED("the previous configuration stays in force");

        private final String consequence;

        Kind(String consequence) {
            this.consequence = consequence;
        }

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        public String consequence() {
            return consequence;
        }
    }
}
