/**
 * Runs AES-GCM, AES-GMAC and ChaCha20-Poly1305 in OpenSSL where the host has it. The JDK's versions make about a kilobyte
 * of garbage for each frame, and collecting it takes the time that frames need.
 */
@NullMarked
package org.cep.appliance.cipher;

import org.jspecify.annotations.NullMarked;
