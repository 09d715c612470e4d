/** What a CEP keeps on disk: its private key, its enrolment and the newest directory. Traffic keys are never among it. */
@NullMarked
package org.cep.appliance.state;

import org.jspecify.annotations.NullMarked;
