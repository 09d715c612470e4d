/** The immutable table that frames are forwarded by, and the pure function that moves it towards the plan. */
@NullMarked
package org.cep.core.table;

import org.jspecify.annotations.NullMarked;
