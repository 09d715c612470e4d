package org.cep.authority.server;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.cep.authority.registry.Registrar;
import org.cep.core.control.Message.Enrol;
import org.cep.core.control.Message.Enrolled;
import org.cep.core.control.Message.Signed;
import org.cep.core.control.Transcript;
import org.cep.core.crypto.Hashes;
import org.cep.core.crypto.Secret;
import org.cep.core.directory.Identity;
import org.cep.core.directory.SignedDirectory;
import org.cep.core.directory.Succession;
import org.cep.core.wire.Bytes;
import org.cep.core.wire.Link;
import org.cep.core.wire.Problem;

/** Answers one request to enrol, once the database has had its say. */
record EnrolmentHandler(
        Authority authority,
        ServerContext server,
        Link link,
        Transcript transcript,
        Enrol request,
        Consumer<Problem> refuse) {
    void start(Signed signed) {
        try {
            transcript.verify(signed, request.identity(), server.algorithms());
            server.vet(request.identity(), request.abilities());
        } catch (Problem problem) {
            refused(problem);
            return;
        }
        // The token may name a key that was rotated in a moment ago.
        server.queue().submit(() -> true, _ -> enrol(), refuse);
    }

    private void enrol() {
        Optional<Identity> anchor = authority.keys().stream()
                .filter(key -> key.fingerprint().equals(request.authority()))
                .findFirst();
        if (anchor.isEmpty()) {
            refused(new Problem("the token is wrong: another authority made it"));
            return;
        }
        server.queue()
                .submit(
                        () -> server.registrar()
                                .enrol(
                                        request.invitation(),
                                        request.identity(),
                                        request.control(),
                                        request.abilities(),
                                        this::proves),
                        enrolled -> accepted(enrolled, anchor.get()),
                        this::refused);
    }

    private boolean proves(Secret secret) {
        return Hashes.equal(
                transcript.invitationProof(secret, request).array(),
                request.proof().array());
    }

    private void accepted(Registrar.Enrolled enrolled, Identity anchor) {
        server.log().accept(enrolled.binding().name() + " enrolled on bus " + enrolled.bus());
        PublishedDirectory published =
                authority.publishedDirectory(enrolled.bus()).orElseThrow();
        SignedDirectory directory = published.current();
        List<Succession> chain = directory.directory().successions();
        link.send(transcript
                .sign(new Enrolled(anchor, chain, directory.announcement()), authority.signer())
                .encode());
        link.send(published.updateFrom(Bytes.EMPTY));
        link.close();
    }

    private void refused(Problem problem) {
        String reason = String.valueOf(problem.getMessage());
        server.log().accept("refused an enrolment: " + reason);
        refuse.accept(problem);
        server.queue()
                .submit(
                        () -> {
                            server.refusals().record(request, reason);
                            return true;
                        },
                        _ -> {},
                        failure -> server.log().accept("cannot record that refusal: " + failure.getMessage()));
    }
}
