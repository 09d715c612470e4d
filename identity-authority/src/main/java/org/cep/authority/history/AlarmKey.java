package org.cep.authority.history;

/**
 * What tells a standing alarm from every other.
 *
 * @param bus empty, like {@code cep}, for an alarm about the authority itself
 * @param subject the stream, port or peer, or empty
 */
public record AlarmKey(String bus, String cep, String kind, String subject) {}
