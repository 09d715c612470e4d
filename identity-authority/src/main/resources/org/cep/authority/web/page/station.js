// The bus tabs, the totals and the list of CEPs.
import { view, viewAddress } from './address.js';
import { element, plain } from './dom.js';
import {
  ago,
  badge,
  cepLink,
  gradeBadge,
  names,
  notice,
  number,
  rate,
  remainder,
  several,
  stageBadge,
  table,
} from './parts.js';

/** @import {Child} from './dom.js' */
/** @import {Excerpt, Grade, Stage} from './parts.js' */
/**
 * @typedef {Partial<Record<Grade, number>>} Tally
 * @typedef {{dropped: number, spared: number}} Refusals
 * @typedef {{name: string, grade: Grade, trouble: string[], affected: boolean, doubt: string, stage: Stage,
 *   ieds: string[], heard: boolean, sent: number, received: number, refusals: Refusals, rollCall: string,
 *   ageMillis: number}} CepRow
 * @typedef {{serial: number, current: number, ceps: Tally, revoked: number, deliveries: Tally,
 *   stages: Partial<Record<Stage, number>>, refusals: Refusals, streams: number, sent: number, identified: number}} Totals
 * @typedef {{name: string, totals: Totals, alarms: Excerpt<import('./alarms.js').Incident>,
 *   matrix: import('./matrix.js').Matrix, ceps: Excerpt<CepRow>}} Overview
 * @typedef {{name: string, alarms: number}} Tab
 * @typedef {{now: string, buses: Tab[], bus: Overview | null, auditHead: string, mayAcknowledge: boolean}} Station
 */

const BRIEF = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** @param {Tab[]} buses @param {string} current */
export const tabs = (buses, current) =>
  buses.map(({ name, alarms }) =>
    element(
      'a',
      { href: viewAddress(view(), { bus: name }), 'data-key': name, 'aria-current': String(name === current) },
      `Bus ${name}`,
      alarms > 0 && element('span.count', { title: several(alarms, 'alarm') }, number(alarms)),
    ),
  );

/** @param {string} title @param {number} figure @param {string} unit @param {Child} remark */
const tile = (title, figure, unit, remark) =>
  plain(
    'div.tile',
    plain('h2', title),
    element(
      'p.figure',
      { title: number(figure) },
      figure < 100_000 ? number(figure) : BRIEF.format(figure),
      plain('small', ` ${unit}`),
    ),
    plain('p.remark', remark),
  );

/** @param {Record<string, number>} tally */
const sum = (tally) => Object.values(tally).reduce((a, b) => a + b, 0);

/** @param {Tally} tally */
const shortfalls = ({ fault = 0, warning = 0, unknown = 0, idle = 0 }) => [
  fault > 0 && badge('fault', several(fault, 'fault')),
  warning > 0 && badge('warning', several(warning, 'warning')),
  unknown > 0 && badge('unknown', `${number(unknown)} unknown`),
  idle > 0 && badge('idle', `${number(idle)} not seen`),
];

/** @param {Totals} all */
export function totals(all) {
  const ceps = sum(all.ceps);
  const deliveries = sum(all.deliveries);
  const { monitor = 0, permissive = 0, enforce = 0 } = all.stages;
  const { dropped, spared } = all.refusals;
  return [
    tile('CEPs', all.ceps.ok ?? 0, `of ${number(ceps)} healthy`, [
      shortfalls(all.ceps),
      all.ceps.ok === ceps && `${number(all.identified)} identified`,
      all.revoked > 0 && badge('revoked', `${number(all.revoked)} revoked`),
    ]),
    tile('Subscriptions', all.deliveries.ok ?? 0, `of ${number(deliveries)} flowing`, [
      shortfalls(all.deliveries),
      all.deliveries.ok === deliveries && `${number(all.sent)} frames/s`,
    ]),
    tile('Protection', enforce, `of ${number(deliveries)} enforced`, [
      permissive > 0 && badge('permissive', `${number(permissive)} permissive`),
      monitor > 0 && badge('monitor', `${number(monitor)} monitor`),
      permissive + monitor === 0 && `Policy: ${several(all.streams, 'stream')}`,
    ]),
    tile('Refused in 24 h', dropped, dropped === 1 ? 'frame' : 'frames', [
      spared > 0 ? badge('warning', `${number(spared)} would drop`) : 'Besides filtering',
    ]),
    tile('Directory', all.serial, '', `Held by ${number(all.current)} of ${several(ceps, 'CEP')}`),
  ];
}

/** @param {CepRow} cep */
function cepRow(cep) {
  const revoked = cep.grade === 'revoked';
  const why = cep.trouble.join(', ') || cep.doubt || (cep.affected ? 'affected by a fault elsewhere' : '');
  return element(
    'tr',
    { 'data-key': cep.name },
    element('th', { scope: 'row' }, cepLink(cep.name)),
    plain('td', gradeBadge(cep.grade, cep.stage), element('span.kinds', { title: why }, why)),
    plain('td', revoked ? '–' : stageBadge(cep.stage)),
    element('td.ieds', { title: cep.ieds.join('\n') }, names(cep.ieds)),
    plain('td.number', rate(cep.heard ? cep.sent : -1, false)),
    plain('td.number', rate(cep.heard ? cep.received : -1, false)),
    plain('td.number', number(cep.refusals.dropped)),
    plain('td.number', number(cep.refusals.spared)),
    plain('td', cep.heard ? cep.rollCall : '–'),
    plain('td.number', cep.ageMillis < 0 ? '–' : ago(cep.ageMillis)),
  );
}

/** @param {Excerpt<CepRow>} ceps @param {boolean} filtered */
export function cepTable(ceps, filtered) {
  if (ceps.total === 0)
    return notice(filtered ? 'No CEP matches the filter.' : 'No CEP is enrolled. Begin with cep-authority invite.');
  const headings = [
    'Name',
    'Health',
    'Stage',
    'IEDs',
    '#Publishes',
    '#Receives',
    '#Refused, 24 h',
    '#Would drop',
    'Roll call',
    '#Last report',
  ];
  return [table(headings, ceps.items.map(cepRow)), remainder(ceps)];
}
