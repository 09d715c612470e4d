package org.cep.host.net;

/** What the asking command should print, and its exit status. */
public record Reply(int status, String out, String err) {}
