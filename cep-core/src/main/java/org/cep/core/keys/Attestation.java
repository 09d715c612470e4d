package org.cep.core.keys;

import org.cep.core.directory.SignedDirectory;

/**
 * What ties the frames signed under one key to a CEP: the statement that it signed, and a directory that binds the
 * identity with which it did. All of it is public.
 */
public record Attestation(long publisher, KeyStatement statement, SignedDirectory directory) {}
