package org.cep.appliance.tuning;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import javax.management.NotificationEmitter;

/** News of the JVM's collector. */
public final class GarbageCollections {
    private GarbageCollections() {}

    /** Has a thread of the JVM's run this just after each whole collection. It must not block. */
    public static void afterEach(Runnable listener) {
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            // Work that began after one of a collection's pauses would hold up its next.
            if (!collector.getName().endsWith("Pauses")) {
                ((NotificationEmitter) collector).addNotificationListener((_, _) -> listener.run(), null, null);
            }
        }
    }
}
