/** The authority's side of control connections: enrolment, subscriptions and the push of signed directories. It runs on the control thread, and leaves the database to another. */
@NullMarked
package org.cep.authority.server;

import org.jspecify.annotations.NullMarked;
