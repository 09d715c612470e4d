package org.cep.core.crypto;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.SecureRandom;
import java.util.EnumSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bouncycastle.crypto.AsymmetricCipherKeyPair;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.hpke.HPKE;
import org.bouncycastle.crypto.hpke.HPKEContext;
import org.bouncycastle.crypto.hpke.HPKEContextWithEncapsulation;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Our HPKE against Bouncy Castle's, in every suite and mode that both have. */
class HpkeAgreementTest {
    private static final byte[] INFO = {1, 2};
    private static final byte[] AAD = {3};
    private static final byte[] TEXT = {4, 5, 6};

    private final SecureRandom random = new SecureRandom();
    private final Psk psk = Psk.of(Secret.random(32, random));

    static Stream<Arguments> kemsAndModes() {
        return KemTest.all()
                .filter(kem -> kem.id() < 0xFF00)
                .flatMap(kem -> IntStream.range(0, kem instanceof AuthKem ? 4 : 2)
                        .mapToObj(mode -> Arguments.of(kem, (byte) mode)));
    }

    @ParameterizedTest
    @MethodSource("kemsAndModes")
    void eachOpensWhatTheOtherSeals(Kem kem, byte mode) throws InvalidCipherTextException {
        for (Kdf kdf : Kdf.values()) {
            for (Aead aead : EnumSet.complementOf(EnumSet.of(Aead.EXPORT_ONLY))) {
                Hpke ours = new Hpke(kem, kdf, aead);
                HPKE theirs = new HPKE(mode, (short) kem.id(), (short) kdf.id, (short) aead.id);
                weSeal(ours, theirs, mode);
                theySeal(ours, theirs, mode);
            }
        }
    }

    private void weSeal(Hpke ours, HPKE theirs, byte mode) throws InvalidCipherTextException {
        AsymmetricCipherKeyPair pair = theirs.generatePrivateKey();
        byte[] publicKey = theirs.serializePublicKey(pair.getPublic());
        Kem.PrivateKey own = ours.kem().generate(random);
        AsymmetricKeyParameter ownPublic = theirs.deserializePublicKey(own.publicKey());
        Hpke.Sender sender = mode < HPKE.mode_auth
                ? ours.sender(publicKey, INFO, pskOf(mode), random)
                : ours.authSender(publicKey, INFO, pskOf(mode), own, random);
        HPKEContext receiver = switch (mode) {
            case HPKE.mode_base -> theirs.setupBaseR(sender.enc(), pair, INFO);
            case HPKE.mode_psk ->
                theirs.setupPSKR(
                        sender.enc(), pair, INFO, psk.key().reveal(), psk.id().array());
            case HPKE.mode_auth -> theirs.setupAuthR(sender.enc(), pair, INFO, ownPublic);
            default ->
                theirs.setupAuthPSKR(
                        sender.enc(), pair, INFO, psk.key().reveal(), psk.id().array(), ownPublic);
        };
        assertThat(receiver.open(AAD, sender.seal(AAD, TEXT))).isEqualTo(TEXT);
        assertThat(receiver.open(AAD, sender.seal(AAD, INFO))).isEqualTo(INFO);
        assertThat(sender.export(AAD, 100).reveal()).isEqualTo(receiver.export(AAD, 100));
    }

    private void theySeal(Hpke ours, HPKE theirs, byte mode) throws InvalidCipherTextException {
        Kem.PrivateKey key = ours.kem().generate(random);
        AsymmetricKeyParameter publicKey = theirs.deserializePublicKey(key.publicKey());
        AsymmetricCipherKeyPair own = theirs.generatePrivateKey();
        HPKEContextWithEncapsulation sender = switch (mode) {
            case HPKE.mode_base -> theirs.setupBaseS(publicKey, INFO);
            case HPKE.mode_psk ->
                theirs.SetupPSKS(publicKey, INFO, psk.key().reveal(), psk.id().array());
            case HPKE.mode_auth -> theirs.setupAuthS(publicKey, INFO, own);
            default ->
                theirs.setupAuthPSKS(
                        publicKey, INFO, psk.key().reveal(), psk.id().array(), own);
        };
        byte[] enc = sender.getEncapsulation();
        Hpke.Receiver receiver = mode < HPKE.mode_auth
                ? ours.receiver(key, enc, INFO, pskOf(mode))
                : ours.authReceiver(key, enc, INFO, pskOf(mode), theirs.serializePublicKey(own.getPublic()));
        assertThat(receiver.open(AAD, sender.seal(AAD, TEXT))).isEqualTo(TEXT);
        assertThat(receiver.open(AAD, sender.seal(AAD, INFO))).isEqualTo(INFO);
        assertThat(receiver.export(AAD, 100).reveal()).isEqualTo(sender.export(AAD, 100));
    }

    private @Nullable Psk pskOf(byte mode) {
        return mode == HPKE.mode_psk || mode == HPKE.mode_auth_psk ? psk : null;
    }
}
