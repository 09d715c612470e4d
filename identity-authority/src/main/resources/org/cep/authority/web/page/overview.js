// @ts-check
// The bus tabs, the totals, and the lists of alarms, CEPs and audit entries.
import { element, plain } from './dom.js';
import { ago, badge, cepLink, finding, mark, notice, number, rate, remainder, several, table } from './parts.js';

/** @typedef {import('./parts.js').Grade} Grade */
/** @template T @typedef {import('./parts.js').Excerpt<T>} Excerpt */
/** @typedef {Partial<Record<Grade, number>>} Tally */
/**
 * @typedef {{name: string, grade: Grade, trouble: string[], stage: string, ieds: string[], heard: boolean,
 *   sent: number, received: number, dropped: number, rollCall: string, ageMillis: number}} CepRow
 */

/** @param {{name: string, troubled: number}[]} buses @param {string} chosen */
export const tabs = (buses, chosen) =>
  buses.map(({ name, troubled }) =>
    element(
      'button',
      { type: 'button', 'data-key': name, 'data-bus': name, 'aria-pressed': String(name === chosen) },
      `Bus ${name}`,
      troubled > 0 && element('span.count', { title: `${several(troubled, 'CEP')} in trouble` }, number(troubled)),
    ),
  );

/** @param {string} title @param {string} figure @param {string} unit @param {import('./dom.js').Child} remark */
const tile = (title, figure, unit, remark) =>
  plain('div.tile', plain('h2', title), plain('p.figure', figure, plain('small', ` ${unit}`)), plain('p.remark', remark));

/** @param {Tally} tally */
const sum = (tally) => Object.values(tally).reduce((a, b) => a + b, 0);

/** @param {string} title @param {Tally} tally @param {string} good */
function gradedTile(title, tally, good) {
  const { fault = 0, warning = 0, idle = 0, ok = 0 } = tally;
  return tile(title, number(ok), `of ${number(sum(tally))} ${good}`, [
    fault > 0 && badge('fault', several(fault, 'fault')),
    warning > 0 && badge('warning', several(warning, 'warning')),
    idle > 0 && badge('idle', `${number(idle)} not seen`),
    ok > 0 && ok === sum(tally) && badge('ok', 'No trouble'),
  ]);
}

/** @param {{serial: number, current: number, ceps: Tally, deliveries: Tally, streams: number, sent: number, identified: number}} all */
export const totals = (all) => [
  gradedTile('CEPs', all.ceps, 'healthy'),
  gradedTile('Subscriptions', all.deliveries, 'flowing'),
  tile('Published', number(all.sent), 'frames/s', `${several(all.streams, 'stream')} in the policy`),
  tile('Roll call', number(all.identified), `of ${number(sum(all.ceps))} identified`, 'At the latest call'),
  tile('Directory', number(all.serial), '', `Held by ${number(all.current)} of ${several(sum(all.ceps), 'CEP')}`),
];

/** @param {Excerpt<{finding: import('./parts.js').Finding, ceps: Excerpt<string>}>} raised @param {boolean} filtered */
export function alarms(raised, filtered) {
  if (raised.total === 0) return notice(mark('ok'), filtered ? ' No alarm matches the filter.' : ' No alarm stands.');
  const items = raised.items.map(({ finding: found, ceps }) => {
    const more = ceps.total - ceps.items.length;
    return finding(found, [ceps.items.map(cepLink), more > 0 && plain('span.faint', `and ${number(more)} more`)]);
  });
  return [plain('ul.findings', items), remainder(raised)];
}

/** @param {CepRow} cep */
const cepRow = (cep) =>
  element(
    'tr',
    { 'data-key': cep.name },
    element('th', { scope: 'row' }, cepLink(cep.name)),
    plain('td', badge(cep.grade), plain('span.kinds', cep.trouble.join(', '))),
    plain('td', cep.stage),
    element('td.names', { title: cep.ieds.join('\n') }, cep.ieds.map((ied) => plain('bdi', ied))),
    plain('td.number', rate(cep.heard ? cep.sent : -1, false)),
    plain('td.number', rate(cep.heard ? cep.received : -1, false)),
    plain('td.number', cep.ageMillis < 0 ? '–' : number(cep.dropped)),
    plain('td', cep.rollCall),
    plain('td.number', ago(cep.ageMillis)),
  );

/** @param {Excerpt<CepRow>} ceps @param {boolean} filtered */
export function cepTable(ceps, filtered) {
  if (ceps.total === 0) return notice(filtered ? 'No CEP matches the filter.' : 'No CEP is enrolled. Begin with cep-authority invite.');
  const headings = ['Name', 'Health', 'Stage', 'IEDs', '#Publishes', '#Receives', '#Dropped', 'Roll call', '#Last report'];
  return [table(headings, ceps.items.map(cepRow)), remainder(ceps)];
}

/** @param {{number: number, time: string, actor: string, summary: string, details: string[]}[]} entries */
export function auditTable(entries) {
  if (entries.length === 0) return notice('No entry matches.');
  const rows = entries.map(({ number: place, time, actor, summary, details }) =>
    element(
      'tr',
      { 'data-key': place },
      plain('td.number', place),
      plain('td.time', time.replace('T', ' ').replace('Z', '')),
      plain('td.text', details.length === 0 ? summary : plain('details', plain('summary', summary), plain('pre', details.join('\n')))),
      plain('td.text.faint', actor),
    ),
  );
  return [table(['#Entry', 'Time (UTC)', 'Change', 'By'], rows), notice('The newest that match. cep-authority audit lists them all.')];
}
