package org.cep.core.keying;

import java.util.List;
import org.cep.core.control.Message;
import org.cep.core.control.Message.Hello;
import org.cep.core.control.Message.Signed;
import org.cep.core.control.Message.Subscribe;
import org.cep.core.control.Message.Welcome;
import org.cep.core.control.Transcript;
import org.cep.core.crypto.Hpke;
import org.cep.core.crypto.Kem;
import org.cep.core.wire.Bytes;
import org.jspecify.annotations.Nullable;

/** The handshake with the authority, after which it pushes directories. */
final class Subscription implements Call.Topic {
    private final Self self;
    private final Call.Session session;
    private final Transcript transcript;
    private final Kem kem;
    private final byte[] info;
    private Kem.@Nullable PrivateKey oneTimeKey;

    Subscription(Self self, Kem kem, Call.Session session, Hello hello, long nowNanos) {
        this.self = self;
        this.kem = kem;
        this.session = session;
        transcript = new Transcript(hello);
        oneTimeKey = kem.generate(self.random());
        var request = new Subscribe(
                self.membership().bus(), self.unit(), self.control(), kem.name(), Bytes.of(oneTimeKey.publicKey()));
        session.ask(transcript.sign(request, self.signer()), nowNanos);
        info = transcript.channelInfo();
    }

    @Override
    public void received(Message message, long nowNanos) {
        if (oneTimeKey == null || !(message instanceof Signed signed && signed.content() instanceof Welcome welcome)) {
            throw message.unexpected();
        }
        transcript.verify(signed, self.membership().authority(), self.algorithms());
        Hpke.Receiver context =
                Hpke.with(kem).receiver(oneTimeKey, welcome.enc().array(), info);
        oneTimeKey = null;
        session.answered(context::export, nowNanos);
    }

    @Override
    public List<Integer> keysInUse() {
        return List.of();
    }
}
