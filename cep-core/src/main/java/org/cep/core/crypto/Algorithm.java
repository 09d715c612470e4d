package org.cep.core.crypto;

/** A row of the table of algorithms. */
public interface Algorithm {
    /** The name in configuration files and on the wire. */
    String name();

    default Profile profile() {
        return Profile.UNRATED;
    }

    /** What it rests on, in a few words for someone who chooses. */
    default String remark() {
        return "";
    }
}
