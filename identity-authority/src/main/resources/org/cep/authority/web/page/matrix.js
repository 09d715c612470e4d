// Publishers down, subscribers across. A run of empty cells is one element, so a sparse bus costs little.
import { element, plain } from './dom.js';
import { detailLink, GRADES, mark, notice, number, rate, several, tone } from './parts.js';

/** @import {Grade, Stage} from './parts.js' */
/**
 * @typedef {{column: number, grade: Grade, stage: Stage, algorithms: string[], streams: number, received: number,
 *   note: string, attacked: boolean}} Cell
 * @typedef {{publisher: string, cells: Cell[]}} Row
 * @typedef {{rows: Row[], subscribers: string[], pairs: number}} Matrix
 */

/** @type {[Grade | Stage, string][]} */
const LEGEND = [
  ['ok', 'Protected'],
  ['permissive', 'Permissive'],
  ['monitor', 'Monitor'],
  ['warning', 'Attacked'],
  ['fault', GRADES.fault],
  ['unknown', GRADES.unknown],
  ['idle', GRADES.idle],
];

/** @param {Matrix} matrix @param {boolean} compact @param {boolean} filtered */
export function matrixTable({ rows, subscribers }, compact, filtered) {
  if (rows.length === 0) {
    return notice(
      filtered
        ? 'No stream matches the filter.'
        : 'No stream is known yet. cep-authority import-scl says who subscribes to what.',
    );
  }
  const headings = subscribers.map((ied) =>
    element('th', { scope: 'col', title: ied, 'data-key': ied }, plain('bdi', ied)),
  );
  return plain(
    compact ? 'table.matrix.compact' : 'table.matrix',
    plain(
      'thead',
      plain('tr', plain('td.corner', plain('span', 'Subscriber →'), plain('span', 'Publisher ↓')), headings),
    ),
    plain(
      'tbody',
      rows.map((row) => matrixRow(row, subscribers, compact)),
    ),
  );
}

/** @param {Matrix} matrix */
export function legend({ rows, pairs }) {
  const shown = rows.reduce((count, row) => count + row.cells.length, 0);
  return [
    LEGEND.map(([state, word]) => plain('span', mark(state), word)),
    shown < pairs &&
      plain('strong', `Showing ${number(shown)} of ${number(pairs)} pairs, trouble first: filter for the rest`),
  ];
}

/** @param {Row} row @param {string[]} subscribers @param {boolean} compact */
function matrixRow({ publisher, cells }, subscribers, compact) {
  let next = 0;
  /** @param {number} column */
  const gapBefore = (column) => column > next && element('td.gap', { colspan: column - next });
  const filled = cells.map((cell) => {
    const gap = gapBefore(cell.column);
    next = cell.column + 1;
    return [gap, matrixCell(cell, publisher, subscribers[cell.column], compact)];
  });
  const heading = element('th', { scope: 'row', title: publisher }, plain('bdi', publisher));
  return element('tr', { 'data-key': publisher }, heading, filled, gapBefore(subscribers.length));
}

/** @param {Cell} cell @param {string} publisher @param {string} subscriber @param {boolean} compact */
function matrixCell(cell, publisher, subscriber, compact) {
  const alive = cell.grade === 'ok';
  const attacked = cell.attacked && cell.grade !== 'fault';
  const state = attacked ? (cell.stage === 'enforce' ? 'warning' : 'fault') : tone(cell.grade, cell.stage);
  const word = attacked ? 'Attacked' : GRADES[cell.grade];
  const algorithms = cell.algorithms.map((name) => name || (alive ? 'plain' : '–')).join(', ');
  const traffic = several(cell.streams, 'stream') + (cell.received < 0 ? '' : ` · ${rate(cell.received, alive)}`);
  const title =
    `${publisher} → ${subscriber}\n${word} · ${cell.stage} · ${algorithms}\n${traffic}\n${cell.note}`.trim();
  const face = compact
    ? mark(state)
    : [
        plain('span', plain('strong', mark(state), word), ` ${cell.stage}`),
        plain('span', algorithms),
        plain('span', traffic),
      ];
  const link = detailLink(`a.${state}`, { publisher, subscriber }, face);
  link.setAttribute('title', title);
  link.setAttribute('aria-label', title);
  return element('td', { 'data-key': subscriber }, link);
}
