package org.cep.host.cli;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.cep.core.wire.Problem;

/** POSIX signals. The JDK's only API for them is reached by reflection, since javac warns of any direct use. */
public final class Signals {
    private Signals() {}

    /** Runs the action on a thread of its own at each signal; the name is such as HUP or TERM. */
    public static void on(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance(name),
                            MethodHandleProxies.asInterfaceInstance(
                                    handler, MethodHandles.dropArguments(run, 0, signal)));
        } catch (ReflectiveOperationException e) {
            throw new Problem(
                    "this Java runtime cannot handle SIG" + name + "; it needs the module jdk.unsupported", e);
        }
    }
}
