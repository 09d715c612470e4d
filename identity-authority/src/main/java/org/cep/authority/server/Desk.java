package org.cep.authority.server;

import java.security.SecureRandom;
import java.util.function.Consumer;
import org.cep.authority.registry.Registrar;
import org.cep.core.crypto.Algorithms;
import org.cep.core.directory.Signer;

/** What a {@link Visit} works with. */
record Desk(Registrar registrar, Signer signer, Algorithms algorithms, SecureRandom random, Consumer<String> log) {}
