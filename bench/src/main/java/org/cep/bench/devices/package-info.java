/**
 * A simulated bay: a feeder with its merging unit, overcurrent relay and I/O box, and the GOOSE and Sampled Values
 * that they speak. The devices take and give plain frames, and know nothing of CEPs or sockets.
 */
@NullMarked
package org.cep.bench.devices;

import org.jspecify.annotations.NullMarked;
