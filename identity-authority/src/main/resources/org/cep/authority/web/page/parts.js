// @ts-check
// The words and small pieces that every view shares.
import { element, plain } from './dom.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {'fault' | 'warning' | 'idle' | 'ok'} Grade */
/** @typedef {{grade: Grade, kind: string, detail: string, meaning: string, advice: string}} Finding */
/** @template T @typedef {{items: T[], total: number}} Excerpt */

export const GRADES = { fault: 'Fault', warning: 'Warning', idle: 'Not seen', ok: 'OK' };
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

/** Each grade has a shape of its own, so that none is told by colour alone. @param {Grade} grade */
export const mark = (grade) => element(`span.mark.${grade}`, { role: 'img', 'aria-label': GRADES[grade] });

/** @param {Grade} grade @param {string} [text] */
export const badge = (grade, text) => plain(`span.badge.${grade}`, mark(grade), text ?? GRADES[grade]);

/** @param {string} name */
export const cepLink = (name) => element('button.link', { type: 'button', 'data-key': name, 'data-cep': name }, name);

/** @param {...Child} text */
export const notice = (...text) => plain('p.notice', ...text);

/** @param {Excerpt<unknown>} excerpt */
export const remainder = ({ items, total }) =>
  items.length < total && notice(`Showing the first ${number(items.length)} of ${number(total)}, trouble first.`);

/** A heading that starts with # is over numbers. @param {string[]} headings @param {Child} rows */
export function table(headings, rows) {
  const cells = headings.map((text) => element(text[0] === '#' ? 'th.number' : 'th', { scope: 'col' }, text.replace('#', '')));
  return plain('table.list', plain('thead', plain('tr', cells)), plain('tbody', rows));
}

/** @param {Finding} found @param {Child} where */
export function finding(found, where) {
  return element(
    `li.${found.grade}`,
    { 'data-key': found.kind },
    plain('div', badge(found.grade, found.kind), where),
    plain('p', found.detail),
    found.meaning !== '' && plain('p.faint', found.meaning),
    found.advice !== '' && plain('p.faint', `→ ${found.advice}`),
  );
}
