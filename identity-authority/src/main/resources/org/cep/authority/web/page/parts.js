// The words and small pieces that every view shares.
import { chosen, detailAddress } from './address.js';
import { element, plain } from './dom.js';

/** @import {Child} from './dom.js' */
/** @typedef {'fault' | 'warning' | 'unknown' | 'revoked' | 'idle' | 'ok'} Grade */
/** @typedef {'monitor' | 'permissive' | 'enforce'} Stage */
/** @template T @typedef {{items: T[], total: number}} Excerpt */

export const GRADES = {
  fault: 'Fault',
  warning: 'Warning',
  unknown: 'Unknown',
  revoked: 'Revoked',
  idle: 'Not seen',
  ok: 'OK',
};
const NUMBER = new Intl.NumberFormat('en');

/** @param {number} value */
export const number = (value) => NUMBER.format(value);

/** @param {number} count @param {string} noun */
export const several = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

/** A stream that is alive at under a frame a second is reported as 0. @param {number} frames @param {boolean} alive */
export const rate = (frames, alive) => (frames < 0 ? '–' : `${frames === 0 && alive ? '<1' : number(frames)}/s`);

/** @param {number} millis */
export function ago(millis) {
  const seconds = Math.round(millis / 1000);
  if (millis < 0) return 'never';
  if (seconds < 120) return `${seconds} s ago`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min ago` : `${number(Math.round(seconds / 3600))} h ago`;
}

/** In UTC, exactly as the commands and the events write it. @param {string} moment */
export const time = (moment) => plain('time', moment);

/** Green is kept for what is protected. @param {Grade} grade @param {Stage} stage */
export const tone = (grade, stage) => (grade === 'ok' && stage !== 'enforce' ? stage : grade);

/** Each has a shape of its own, so that none is told by colour alone. @param {Grade | Stage} state */
export const mark = (state) => element(`span.mark.${state}`, { 'aria-hidden': 'true' });

/** @param {Grade | Stage} state @param {string} text */
export const badge = (state, text) => plain(`span.badge.${state}`, mark(state), text);

/** @param {Grade} grade @param {Stage} stage */
export const gradeBadge = (grade, stage) => badge(tone(grade, stage), GRADES[grade]);

/** @param {Stage} stage */
export const stageBadge = (stage) => (stage === 'enforce' ? stage : badge(stage, stage));

/**
 * A link that opens the details, and is marked while they are open.
 * @param {string} tag
 * @param {Record<string, string>} subject
 * @param {...Child} children
 */
export function detailLink(tag, subject, ...children) {
  const current = Object.entries(subject).every(([name, value]) => chosen(name) === value);
  const key = Object.values(subject).join(' ');
  return element(tag, { href: detailAddress(subject), 'data-key': key, 'aria-current': String(current) }, children);
}

/** An alarm with no CEP is the authority's own. @param {string} cep */
export const cepLink = (cep) => (cep === '' ? plain('strong', 'authority') : detailLink('a.cep', { cep }, cep));

/** @param {...Child} text */
export const notice = (...text) => plain('p.notice', ...text);

/** @param {Excerpt<unknown>} excerpt */
export const remainder = ({ items, total }) =>
  items.length < total && notice(`Showing the first ${number(items.length)} of ${number(total)}.`);

/** A heading that starts with # is over numbers. @param {string[]} headings @param {Child} rows */
export function table(headings, rows) {
  const cells = headings.map((text) =>
    element(text[0] === '#' ? 'th.number' : 'th', { scope: 'col' }, text.replace('#', '')),
  );
  return plain('table.list', plain('thead', plain('tr', cells)), plain('tbody', rows));
}

/** Leaves out those that are false. @param {Record<string, Child>} values */
export const facts = (values) =>
  plain(
    'dl',
    Object.entries(values).map(
      ([name, value]) => value !== false && [plain('dt', name), plain('dd', value === '' ? '–' : value)],
    ),
  );

/** @param {string[]} items */
export const names = (items) =>
  plain(
    'span.names',
    items.map((item) => plain('bdi', item)),
  );
