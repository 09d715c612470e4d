/** A small HTTP server for pages and metrics. It reads nothing but request heads, and everything in it is bounded. */
@NullMarked
package org.cep.host.http;

import org.jspecify.annotations.NullMarked;
