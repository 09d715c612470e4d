package org.cep.bench.speed;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.Provider;
import java.security.cert.Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.jsse.BCSSLEngine;
import org.bouncycastle.jsse.BCSSLParameters;
import org.bouncycastle.jsse.provider.BouncyCastleJsseProvider;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/**
 * One way to set up TLS 1.3. Each end knows this group and this signature alone, so nothing else can be negotiated.
 *
 * @param group as TLS names it
 * @param certificate as the provider names its signature
 */
record TlsSuite(String group, String certificate) {
    static final String CIPHER = "TLS_AES_256_GCM_SHA384";

    /** At each level: post-quantum, a classical exchange under the same certificate, and wholly classical. */
    static final List<TlsSuite> COMPARED = List.of(
            new TlsSuite("MLKEM512", "ML-DSA-44"),
            new TlsSuite("x25519", "ML-DSA-44"),
            new TlsSuite("x25519", "Ed25519"),
            new TlsSuite("MLKEM768", "ML-DSA-65"),
            new TlsSuite("X25519MLKEM768", "ML-DSA-65"),
            new TlsSuite("secp384r1", "ML-DSA-65"),
            new TlsSuite("secp384r1", "SHA384withECDSA"),
            new TlsSuite("MLKEM1024", "ML-DSA-87"),
            new TlsSuite("x448", "ML-DSA-87"),
            new TlsSuite("x448", "Ed448"));

    /** Held, because a logger that nothing holds forgets its level. */
    private static final Logger PROVIDERS_LOG = Logger.getLogger("org.bouncycastle");

    private static final Provider CRYPTO = new BouncyCastleProvider();
    private static final char[] NO_PASSWORD = {};

    static {
        PROVIDERS_LOG.setLevel(Level.OFF);
    }

    /** Makes a certificate, and returns a source of unconnected ends that share it. */
    Supplier<TlsPair> pairs() {
        try {
            KeyStore store = keyStore();
            Provider jsse = new BouncyCastleJsseProvider(CRYPTO);
            KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX", jsse);
            keys.init(store, NO_PASSWORD);
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX", jsse);
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLSv1.3", jsse);
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), InMemoryCep.RANDOM);
            return () -> new TlsPair(engine(context, true), engine(context, false));
        } catch (GeneralSecurityException | OperatorCreationException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    private boolean isEcdsa() {
        return certificate.endsWith("ECDSA");
    }

    private KeyStore keyStore() throws GeneralSecurityException, OperatorCreationException, IOException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(isEcdsa() ? "EC" : certificate, CRYPTO);
        if (isEcdsa()) {
            generator.initialize(384);
        }
        KeyPair pair = generator.generateKeyPair();
        X500Name name = new X500Name("CN=server");
        Date from = Date.from(Instant.now().minus(Duration.ofDays(1)));
        Date until = Date.from(Instant.now().plus(Duration.ofDays(30)));
        Certificate signed = new JcaX509CertificateConverter()
                .setProvider(CRYPTO)
                .getCertificate(
                        new JcaX509v3CertificateBuilder(name, BigInteger.ONE, from, until, name, pair.getPublic())
                                .build(new JcaContentSignerBuilder(certificate)
                                        .setProvider(CRYPTO)
                                        .build(pair.getPrivate())));
        KeyStore store = KeyStore.getInstance("PKCS12", CRYPTO);
        store.load(null, null);
        store.setKeyEntry("server", pair.getPrivate(), NO_PASSWORD, new Certificate[] {signed});
        return store;
    }

    /** An engine that is told no peer's name resumes no session. */
    private SSLEngine engine(SSLContext context, boolean client) {
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(client);
        BCSSLParameters parameters = new BCSSLParameters(new String[] {CIPHER}, new String[] {"TLSv1.3"});
        parameters.setNamedGroups(new String[] {group});
        parameters.setEarlyKeyShares(new String[] {group});
        parameters.setSignatureSchemes(new String[] {
            isEcdsa()
                    ? "ecdsa_secp384r1_sha384"
                    : certificate.toLowerCase(Locale.ROOT).replace("-", "")
        });
        ((BCSSLEngine) engine).setParameters(parameters);
        return engine;
    }
}
