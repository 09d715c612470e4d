package org.cep.appliance.status;

/** What the asking command should print, and its exit status. */
public record Reply(int status, String out, String err) {}
