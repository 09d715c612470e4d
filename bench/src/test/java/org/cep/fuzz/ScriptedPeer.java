package org.cep.fuzz;

import static org.cep.fuzz.Oracle.attempt;
import static org.cep.fuzz.Oracle.check;

import java.util.List;
import org.cep.core.control.Channel;
import org.cep.core.control.Message;
import org.cep.core.control.Transcript;
import org.cep.core.crypto.Hpke;
import org.cep.core.directory.Directory;
import org.cep.core.directory.Identity;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Link;
import org.cep.core.wire.Listener;
import org.cep.core.wire.Problem;

/** The far end of one call. It sends bytes as they are, or with an enrolled CEP's signature, sealing or channel tag. */
final class ScriptedPeer implements Link {
    static final int RAW = 0;
    static final int SIGNED = 1;
    static final int GRANTED = 2;
    static final int COUNTED = 3;

    private final Listeners listeners;
    private Transcript transcript;
    private Message.Offer offer;
    private byte[] counted;
    private final Channel channel = new Channel(
            new Link() {
                @Override
                public void send(byte[] message) {
                    counted = message;
                }

                @Override
                public void allow(int bytes) {}

                @Override
                public void trust() {}

                @Override
                public void close() {}
            },
            true);
    private boolean signedAsMember;
    private boolean open = true;

    ScriptedPeer(Listeners listeners) {
        this.listeners = listeners;
    }

    void call(Listener listener, List<Step> steps) {
        Conversation conversation = listener.accept(this, 0);
        try {
            for (int i = 0; open && i < steps.size(); i++) {
                conversation.received(dress(steps.get(i)), 0);
            }
        } catch (Problem problem) {
            Oracle.checkFitToPrint(problem);
            conversation.closed(problem.getMessage(), 0);
        }
    }

    @Override
    public void send(byte[] tag, byte[] message) {
        send(message);
    }

    @Override
    public void send(byte[] bytes) {
        Message message = attempt(() -> Message.decode(bytes))
                .orElseThrow(() -> new AssertionError("the listener's own message is malformed"));
        if (message instanceof Message.Hello hello) {
            transcript = new Transcript(hello);
        } else if (!(message instanceof Message.Refusal || message instanceof Message.Want)) {
            trust();
        }
        if (message instanceof Message.Signed signed && signed.content() instanceof Message.Offer made) {
            Identity holder = listeners
                    .later()
                    .directory()
                    .byName("listener")
                    .orElseThrow()
                    .identity();
            transcript.verify(signed, holder, listeners.rig().algorithms());
            offer = made;
        }
        if (message instanceof Message.Signed signed && signed.content() instanceof Message.Welcome welcome) {
            listeners
                    .receiverFor(welcome, transcript.channelInfo())
                    .ifPresent(context -> channel.protect(context::export));
            transcript.verify(
                    signed,
                    listeners.rig().authority().identity(),
                    listeners.rig().algorithms());
        }
    }

    @Override
    public void allow(int bytes) {
        check(bytes <= STRANGER_LIMIT + 2 * Directory.MAX_BYTES, "messages stay bounded");
    }

    @Override
    public void trust() {
        check(signedAsMember, "a stranger is neither trusted nor answered");
    }

    @Override
    public void close() {
        open = false;
    }

    private byte[] dress(Step step) {
        byte[] bytes = step.bytes().array();
        int kind = step.kind() % 4;
        if (kind == GRANTED && offer != null) {
            Hpke.Sender context = Hpke.with(
                            listeners.rig().algorithms().kem(offer.kem()).orElseThrow())
                    .sender(
                            offer.publicKey().array(),
                            transcript.channelInfo(),
                            listeners.rig().random());
            channel.protect(context::export);
            return sign(new Message.Grant(Bytes.of(context.enc()), Bytes.of(context.seal(new byte[0], bytes))));
        }
        Message message = attempt(() -> Message.decode(bytes)).orElse(null);
        if (kind == COUNTED) {
            channel.send(bytes);
            return counted;
        }
        return kind == SIGNED && message != null ? sign(message) : bytes;
    }

    private byte[] sign(Message message) {
        signedAsMember |= !(message instanceof Message.Enrol);
        return transcript.sign(message, listeners.signerOf(message)).encode();
    }
}
