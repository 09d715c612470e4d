/**
 * Picks the fastest code that the host has for each frame algorithm. AES-GCM, AES-GMAC and ChaCha20-Poly1305 run in
 * GNU Nettle, because the JDK's make about a kilobyte of garbage for each frame; ML-DSA runs in the JDK's vector code.
 */
@NullMarked
package org.cep.appliance.cipher;

import org.jspecify.annotations.NullMarked;
