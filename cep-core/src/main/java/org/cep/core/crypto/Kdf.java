package org.cep.core.crypto;

/** HPKE's key derivation functions (RFC 9180, section 7.2). */
public enum Kdf {
    HKDF_SHA256(0x0001, "SHA-256", 32, 64),
    HKDF_SHA384(0x0002, "SHA-384", 48, 128),
    HKDF_SHA512(0x0003, "SHA-512", 64, 128);

    final int id;
    final String hash;
    final int hashLength;
    final int blockLength;

    Kdf(int id, String hash, int hashLength, int blockLength) {
        this.id = id;
        this.hash = hash;
        this.hashLength = hashLength;
        this.blockLength = blockLength;
    }
}
