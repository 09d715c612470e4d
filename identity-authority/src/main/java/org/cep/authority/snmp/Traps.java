package org.cep.authority.snmp;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.cep.authority.history.AlarmChange;
import org.cep.authority.store.SnmpSettings;
import org.snmp4j.MessageDispatcher;
import org.snmp4j.MessageException;
import org.snmp4j.PDU;
import org.snmp4j.ScopedPDU;
import org.snmp4j.UserTarget;
import org.snmp4j.mp.SnmpConstants;
import org.snmp4j.security.SecurityLevel;
import org.snmp4j.smi.Counter32;
import org.snmp4j.smi.OID;
import org.snmp4j.smi.OctetString;
import org.snmp4j.smi.TimeTicks;
import org.snmp4j.smi.VariableBinding;

/** Sends coldStart and then each change of an alarm to every receiver, numbered so that one which is lost shows. */
final class Traps {
    private static final int BACKLOG = 4096;

    /** One dead CEP raises an alarm at each of its peers, and a receiver's socket holds only so many traps. */
    private static final long GAP_NANOS = 10_000_000;

    private record Trap(OID type, TimeTicks time, List<VariableBinding> bindings) {}

    private final BlockingQueue<Trap> queue = new ArrayBlockingQueue<>(BACKLOG);
    private final AtomicLong number = new AtomicLong();
    private final Set<SnmpSettings.Receiver> failing = new HashSet<>();
    private final MessageDispatcher dispatcher;
    private final List<SnmpSettings.Receiver> receivers;
    private final OctetString engine;
    private final Supplier<TimeTicks> uptime;
    private final Consumer<String> log;
    private final Thread thread;

    Traps(
            MessageDispatcher dispatcher,
            List<SnmpSettings.Receiver> receivers,
            OctetString engine,
            Supplier<TimeTicks> uptime,
            Consumer<String> log) {
        this.dispatcher = dispatcher;
        this.receivers = receivers;
        this.engine = engine;
        this.uptime = uptime;
        this.log = log;
        queue.add(new Trap(SnmpConstants.coldStart, uptime.get(), List.of()));
        thread = Thread.ofPlatform().name("snmp-traps").daemon().start(this::drain);
    }

    /** One that finds the backlog full is left out, and leaves a gap in the numbers. */
    void offer(AlarmChange change) {
        List<VariableBinding> bindings = new ArrayList<>(CepMib.bindings(change.alarm()));
        bindings.add(new VariableBinding(CepMib.TRAP_NUMBER, new Counter32(number.incrementAndGet() & 0xFFFF_FFFFL)));
        var _ = queue.offer(new Trap(CepMib.notification(change.type()), uptime.get(), bindings));
    }

    /** That of the latest. */
    long number() {
        return number.get() & 0xFFFF_FFFFL;
    }

    void close() {
        thread.interrupt();
    }

    private void drain() {
        try {
            while (true) {
                Trap trap = queue.take();
                receivers.forEach(receiver -> send(trap, receiver));
                LockSupport.parkNanos(GAP_NANOS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void send(Trap trap, SnmpSettings.Receiver receiver) {
        ScopedPDU pdu = new ScopedPDU();
        pdu.setType(PDU.TRAP);
        pdu.setContextEngineID(engine);
        pdu.add(new VariableBinding(SnmpConstants.sysUpTime, trap.time));
        pdu.add(new VariableBinding(SnmpConstants.snmpTrapOID, trap.type));
        pdu.addAll(trap.bindings);
        try {
            dispatcher.sendPdu(
                    new UserTarget<>(
                            SnmpAgent.address(receiver.address()),
                            new OctetString(receiver.user()),
                            engine.getValue(),
                            SecurityLevel.AUTH_PRIV),
                    pdu,
                    false);
            if (failing.remove(receiver)) {
                log.accept("traps go to " + receiver.address() + " again");
            }
        } catch (MessageException e) {
            if (failing.add(receiver)) {
                boolean unknown = e.getSnmp4jErrorStatus() == SnmpConstants.SNMPv3_USM_UNKNOWN_SECURITY_NAME;
                log.accept("traps do not go to " + receiver.address() + ": "
                        + (unknown ? "no SNMP user is named " + receiver.user() : e.getMessage()));
            }
        }
    }
}
