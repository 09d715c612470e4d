package org.cep.core.frame;

/** Where frames go. The bytes are the caller's again once the call returns. */
@FunctionalInterface
public interface FrameSink {
    /** Returns false if the frame could not be sent. */
    boolean send(byte[] frame, int length);
}
