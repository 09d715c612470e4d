package org.cep.authority.history;

/** Something that has just happened to an alarm, which is given as it is afterwards. */
public record AlarmChange(Type type, AlarmRecord alarm) {
    /** An alarm that is learned of only when it is over is raised and then cleared. */
    public enum Type {
        RAISED,
        CLEARED,
        ACKNOWLEDGED
    }
}
