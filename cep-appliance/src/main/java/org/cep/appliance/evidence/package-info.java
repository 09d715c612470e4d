/**
 * Who sent a signed frame. A running CEP keeps the key statements that it makes and is granted; with those and the
 * authority's public key, anyone can check a capture.
 */
@NullMarked
package org.cep.appliance.evidence;

import org.jspecify.annotations.NullMarked;
