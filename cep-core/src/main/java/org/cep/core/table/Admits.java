package org.cep.core.table;

/** The weaker forms in which some frames from the bus get in. A frame with a tag of our own always does. */
public record Admits(Transition plain, Transition sharedTags) {
    public static final Admits NEITHER = new Admits(Transition.OFF, Transition.OFF);

    boolean any() {
        return plain.isAdmitted() || sharedTags.isAdmitted();
    }
}
