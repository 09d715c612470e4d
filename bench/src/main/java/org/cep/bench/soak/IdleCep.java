package org.cep.bench.soak;

import org.cep.bench.lab.Authority;
import org.cep.bench.lab.Box;
import org.cep.bench.lab.BoxSettings;
import org.cep.bench.lab.Lab;

/** A box whose CEP is enrolled and revoked but never runs. It changes the directory, and holds no traffic key. */
public final class IdleCep {
    private final Authority authority;
    private final Box box;
    private int visits;

    /** Call this after {@link Lab#protect}. */
    public IdleCep(Lab lab) {
        authority = lab.authority();
        box = lab.addBox("visitor", BoxSettings.DEFAULT);
    }

    /** No CEP is ready between the two changes, because each lacks keys with the visitor. */
    public void comeAndGo() {
        String name = "visitor-" + ++visits;
        box.enroll(authority.invite(name, box.devices()), "--replace");
        authority.revoke(name);
    }
}
