package org.cep.appliance.port;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.cep.appliance.port.Cable.sh;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.cep.core.frame.Frame;
import org.cep.core.wire.Problem;
import org.cep.host.linux.Libc;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PcapErrorsIT {
    private final SymbolLookup libpcap = SymbolLookup.libraryLookup(Libpcap.locate(), Arena.global());
    private final Cable cable = Cable.quiet(1500);
    private final Link link = Link.find(cable.near()).orElseThrow();
    private final List<Long> closed = new ArrayList<>();

    @AfterEach
    void unplug() {
        cable.close();
    }

    @Test
    void captureErrorIsNamedAndCountedOnce() {
        byte[] buffer = new byte[Frame.MAX_LENGTH];
        ReopenablePort port = new ReopenablePort();
        PcapPort socket = PcapPort.open(libpcap, link, 1500, new Hearing.Arrivals());
        port.attach(socket);
        assertThat(socket.take(buffer)).isZero();
        assertThat(port.failure()).isEmpty();

        cable.close();
        assertThat(socket.take(buffer)).isZero();
        assertThat(socket.take(buffer)).isZero();
        assertThat(port.failure()).hasValueSatisfying(why -> assertThat(why).contains("interface disappeared"));
        assertThat(port.kernelDrops()).isOne();
        port.close();
        assertThat(port.kernelDrops()).isOne();
    }

    @Test
    @SuppressWarnings("restricted")
    void captureThatFailsToActivateIsClosed() throws ReflectiveOperationException {
        MemorySegment watchedClose = Linker.nativeLinker()
                .upcallStub(
                        MethodHandles.lookup().bind(this, "close", MethodType.methodType(int.class, long.class)),
                        FunctionDescriptor.of(JAVA_INT, JAVA_LONG),
                        Arena.global());
        SymbolLookup watched = name -> name.equals("pcap_close") ? Optional.of(watchedClose) : libpcap.find(name);
        sh("ip link set %s down", cable.near());
        assertThatThrownBy(() -> PcapPort.open(watched, link, 1500, new Hearing.Arrivals()))
                .isInstanceOf(Problem.class)
                .hasMessageContaining("not up");
        assertThat(closed).hasSize(1).doesNotContain(0L);
    }

    int close(long pcap) {
        closed.add(pcap);
        return (int) Libc.unchecked(libpcap.findOrThrow("pcap_close"), MemorySegment.NULL, pcap, 0, 0, 0, 0);
    }
}
