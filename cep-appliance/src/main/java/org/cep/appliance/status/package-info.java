/** What a running CEP says about itself, and the local socket on which commands ask it. */
@NullMarked
package org.cep.appliance.status;

import org.jspecify.annotations.NullMarked;
