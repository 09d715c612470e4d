package org.cep.fuzz;

import static org.cep.fuzz.Oracle.check;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.cep.authority.server.Authority;
import org.cep.authority.store.Database;
import org.cep.authority.store.Invitation;
import org.cep.core.control.Episode;
import org.cep.core.control.Health;
import org.cep.core.control.Message;
import org.cep.core.control.Timing;
import org.cep.core.control.Token;
import org.cep.core.control.Transcript;
import org.cep.core.crypto.Hpke;
import org.cep.core.crypto.Kem;
import org.cep.core.crypto.Secret;
import org.cep.core.directory.Abilities;
import org.cep.core.directory.Binding;
import org.cep.core.directory.Delta;
import org.cep.core.directory.Revocation;
import org.cep.core.directory.Role;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Signer;
import org.cep.core.directory.Stage;
import org.cep.core.directory.StreamAddress;
import org.cep.core.directory.StreamPolicy;
import org.cep.core.directory.Succession;
import org.cep.core.envelope.ClockOffset;
import org.cep.core.frame.EtherType;
import org.cep.core.frame.MacAddress;
import org.cep.core.keying.Keying;
import org.cep.core.rig.Cep;
import org.cep.core.rig.Frames;
import org.cep.core.rig.Rig;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Conversation;
import org.cep.core.wire.Link;

/** A fresh CEP or authority for each call, and the material from which genuine calls are made. */
final class Listeners {
    private final Rig rig = new Rig();
    private final Cep member = rig.enrol("member");
    private final Cep listener = rig.enrol("listener");
    private final SignedDirectory stored = rig.signed();
    private final SignedDirectory later;
    private final Signer newcomer = rig.signer("ML-DSA-44");
    private final Kem kem = rig.algorithms().kem("ML-KEM-512").orElseThrow();
    private final Kem.PrivateKey oneTimeKey = kem.generate(rig.random());
    private final Message.Request request;
    private final byte[] parcel;

    /** Answers the member's call by hand, which is the only way to see inside a grant. */
    Listeners() {
        member.boot();

        Message.Hello hello = new Message.Hello(nonce(), 1, stored.serial());
        Transcript transcript = new Transcript(hello);
        rig.wires().listen(listener.control(), (link, _) -> {
            link.send(hello.encode());
            return answering(link, transcript);
        });
        rig.passMillis(50);
        request = (Message.Request)
                rig.wires().sent(Message.Request.class).getFirst().content();
        var grant =
                (Message.Grant) rig.wires().sent(Message.Grant.class).getFirst().content();
        parcel = Hpke.with(kem)
                .receiver(oneTimeKey, grant.enc().array(), transcript.channelInfo())
                .open(new byte[0], grant.ciphertext().array());
        Binding gone = rig.enrol("gone").binding();
        var address = new StreamAddress(EtherType.GOOSE, new MacAddress(Frames.MULTICAST), 1);
        var stream = new StreamPolicy("trip", address, "", "member", List.of("listener"), Stage.ENFORCE, false, "");
        later = rig.change(directory -> directory.with(Revocation.of(gone)).withStreams(List.of(stream)));
    }

    Rig rig() {
        return rig;
    }

    Cep member() {
        return member;
    }

    SignedDirectory later() {
        return later;
    }

    byte[] parcel() {
        return parcel.clone();
    }

    Optional<Hpke.Receiver> receiverFor(Message.Welcome welcome, byte[] info) {
        return Oracle.attempt(
                () -> Hpke.with(kem).receiver(oneTimeKey, welcome.enc().array(), info));
    }

    /** One message of each type. */
    List<Message> messages() {
        return List.of(
                new Message.Hello(nonce(), 1, 2),
                new Message.Refusal("no"),
                new Message.Beat(1, List.of(1, 2), 3, new ClockOffset.Echo(4, 5)),
                new Message.Announce(later.announcement()),
                new Message.Want(later.digest()),
                new Message.Update(Delta.between(stored, later)),
                new Message.Resolve("member"),
                new Message.Signed(request, nonce()),
                new Message.Offer(nonce(), kem.name(), nonce(), List.of("HMAC-SHA256"), List.of(1)),
                new Message.Grant(nonce(), nonce()),
                new Message.Confirm(nonce()),
                enrol(),
                new Message.Enrolled(rig.authority().identity(), List.of(), later.announcement()),
                subscribe(),
                new Message.Welcome(nonce()),
                new Message.WantSuccessor(1),
                new Message.Successor(
                        Succession.sign(1, newcomer, member.signer().identity())),
                report(),
                amend(),
                new Message.RollCall(2, nonce()));
    }

    List<List<Step>> callsToCep() {
        return List.of(
                List.of(
                        step(ScriptedPeer.SIGNED, request),
                        Step.of(ScriptedPeer.GRANTED, parcel),
                        step(ScriptedPeer.COUNTED, messages().get(2))),
                List.of(step(ScriptedPeer.RAW, new Message.Signed(request, nonce()))),
                exchange());
    }

    List<List<Step>> callsToAuthority() {
        return List.of(
                List.of(
                        step(ScriptedPeer.SIGNED, subscribe()),
                        step(ScriptedPeer.SIGNED, amend()),
                        step(ScriptedPeer.COUNTED, new Message.Resolve("member")),
                        step(ScriptedPeer.COUNTED, report()),
                        step(ScriptedPeer.COUNTED, new Message.Want(nonce()))),
                List.of(step(ScriptedPeer.SIGNED, enrol())),
                exchange());
    }

    void callCep(List<Step> steps) {
        List<SignedDirectory> taken = new ArrayList<>();
        Keying keying = new Keying(
                listener.self(),
                stored,
                listener.choices().protection(),
                (_, _) -> new ScriptedPeer(this),
                member.bridge().output(taken::add),
                0);
        new ScriptedPeer(this).call(keying, steps);
        keying.tick(Timing.TICK_NANOS);

        taken.forEach(directory -> check(
                directory.directory().entries().equals(later.directory().entries()),
                "a CEP takes only what the authority signed"));
    }

    void callAuthority(List<Step> steps) {
        try (Database database = Database.inMemory()) {
            database.put(stored.directory());
            Role role = Role.of("new", List.of(new MacAddress(0x0200_0000_0009L)));
            database.put(new Invitation(
                    1,
                    "new",
                    "default",
                    role,
                    Secret.random(Token.SECRET_LENGTH, rig.random()),
                    false,
                    Invitation.State.OPEN,
                    0,
                    Instant.now().plus(Invitation.USUAL_VALIDITY)));
            new ScriptedPeer(this)
                    .call(new Authority(database, rig.authority(), rig.algorithms(), rig.random(), _ -> {}), steps);
            check(
                    database.directory("default").bindings().size() == 2,
                    "nobody enrols without the invitation's secret");
        }
    }

    /** A member signs anything but an enrolment, which is signed with the key that it presents. */
    Signer signerOf(Message message) {
        return message instanceof Message.Enrol ? newcomer : member.signer();
    }

    private Conversation answering(Link link, Transcript transcript) {
        return new Conversation() {
            @Override
            public void received(byte[] bytes, long nowNanos) {
                if (Message.decode(bytes) instanceof Message.Signed signed
                        && signed.content() instanceof Message.Request) {
                    transcript.verify(signed, member.signer().identity(), rig.algorithms());
                    var offer = new Message.Offer(
                            nonce(), kem.name(), Bytes.of(oneTimeKey.publicKey()), List.of("HMAC-SHA256"), List.of());
                    link.send(transcript.sign(offer, listener.signer()).encode());
                }
            }

            @Override
            public void closed(String reason, long nowNanos) {}
        };
    }

    private List<Step> exchange() {
        return List.of(
                step(ScriptedPeer.RAW, new Message.Announce(later.announcement())),
                step(ScriptedPeer.RAW, new Message.Update(Delta.between(stored, later))));
    }

    private Message enrol() {
        return new Message.Enrol(
                1,
                rig.authority().identity().fingerprint(),
                newcomer.identity(),
                Rig.STRANGER,
                Abilities.UNSTATED,
                nonce(),
                nonce());
    }

    private static Message report() {
        return new Message.Report(new Health(
                "1",
                "",
                0,
                List.of(new Episode("port-down", "bus", "", "eth0", 0, Optional.empty())),
                List.of(new Health.Count("replay", 1)),
                List.of(new Health.Flow(1, "trip", true, "", 1, 0, ""))));
    }

    private Message amend() {
        return new Message.Amend(
                member.choices().protection().abilities(newcomer, rig.algorithms()), newcomer.identity(), nonce());
    }

    private Message subscribe() {
        return new Message.Subscribe(
                "default", member.binding().cepId(), 0, member.control(), kem.name(), Bytes.of(oneTimeKey.publicKey()));
    }

    private Bytes nonce() {
        return Bytes.random(Message.NONCE_LENGTH, rig.random());
    }

    private static Step step(int kind, Message message) {
        return Step.of(kind, message.encode());
    }
}
