/**
 * Two ways to see the product work: a simulated bay under attack, and a capture file sent through a pair of CEPs.
 * Each returns what it observed, and a report puts that into words.
 */
@NullMarked
package org.cep.bench.demo;

import org.jspecify.annotations.NullMarked;
