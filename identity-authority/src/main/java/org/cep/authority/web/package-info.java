/** How the serving authority is watched: its read-only page, its metrics and its security events. */
@NullMarked
package org.cep.authority.web;

import org.jspecify.annotations.NullMarked;
