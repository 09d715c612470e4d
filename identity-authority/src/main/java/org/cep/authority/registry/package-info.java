/** The rules for changing who is enrolled: invitations, enrolment, revocation, and catching up after a restore. */
@NullMarked
package org.cep.authority.registry;

import org.jspecify.annotations.NullMarked;
