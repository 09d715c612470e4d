package org.cep.host.capture;

/**
 * One Ethernet frame from a capture, without its checksum.
 *
 * @param number its place in the file, from 1, as Wireshark counts
 * @param epochNanos when it was captured, or 0 if the file does not say
 * @param destinationGuessed whether the file lacks the destination, as a capture on Linux's "any" interface does; the
 *     frame then has the usual group address of its protocol, or the broadcast address
 */
@SuppressWarnings("ArrayRecordComponent") // The bytes are the caller's to keep, and go to code that takes arrays.
public record CapturedFrame(long number, long epochNanos, byte[] bytes, boolean destinationGuessed) {}
