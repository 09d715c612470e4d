package org.cep.core.control;

import java.util.function.BiFunction;
import org.cep.core.control.Message.Enrol;
import org.cep.core.control.Message.Hello;
import org.cep.core.control.Message.Signed;
import org.cep.core.crypto.Algorithms;
import org.cep.core.crypto.Hashes;
import org.cep.core.crypto.Secret;
import org.cep.core.directory.Identity;
import org.cep.core.directory.Signer;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Label;
import org.cep.core.wire.Problem;
import org.cep.core.wire.WireWriter;

/** A running hash of one connection's hello and signed messages, to which every signature and derived key is bound. */
public final class Transcript {
    private byte[] hash = new byte[Hashes.LENGTH];
    private final byte[] afterHello;

    public Transcript(Hello hello) {
        absorb(hello.encode());
        afterHello = hash;
    }

    /** Signs a message, and adds it to the transcript. */
    public Signed sign(Message content, Signer signer) {
        Signed signed = new Signed(content, signer.sign(toBeSigned(content, signer.identity())));
        record(signed, signer.identity());
        return signed;
    }

    /** Checks a message's signature, and adds it to the transcript. */
    public void verify(Signed signed, Identity sender, Algorithms algorithms) {
        if (!sender.signed(toBeSigned(signed.content(), sender), signed.signature(), algorithms)) {
            throw new Problem(
                    "the signature on the " + signed.content().getClass().getSimpleName() + " message is wrong");
        }
        record(signed, sender);
    }

    /** The HPKE info for a context set up at this point. */
    public byte[] channelInfo() {
        return Label.CHANNEL.begin().fixed(hash).toArray();
    }

    /** The confirmation at this point, from an HPKE context's exporter. */
    public Bytes confirmation(BiFunction<byte[], Integer, Secret> exporter) {
        return Bytes.of(exporter.apply(Label.CONFIRMATION.begin().fixed(hash).toArray(), Hashes.LENGTH)
                .reveal());
    }

    /** Proves an invitation's secret for this connection, this authority and this request, without revealing it. */
    public Bytes invitationProof(Secret secret, Enrol request) {
        Enrol blank = request.withProof(Bytes.EMPTY);
        WireWriter out = Label.INVITATION.begin().fixed(afterHello);
        return Bytes.of(Hashes.hmacSha256(secret, blank.write(out).toArray()));
    }

    /** What a CEP's key signs to show that it exists, before an Amend asks to have it bound. */
    public byte[] rotationStatement(long cepId) {
        return Label.ROTATION.begin().fixed(afterHello).i64(cepId).toArray();
    }

    private byte[] toBeSigned(Message content, Identity sender) {
        return content.write(Label.MESSAGE
                        .begin()
                        .fixed(hash)
                        .fixed(sender.fingerprint().array()))
                .toArray();
    }

    private void record(Signed signed, Identity sender) {
        absorb(signed.write(new WireWriter().fixed(sender.fingerprint().array()))
                .toArray());
    }

    private void absorb(byte[] bytes) {
        hash = Hashes.sha256(Label.TRANSCRIPT.begin().fixed(hash).fixed(bytes).toArray());
    }
}
