// The details of one CEP, or of the streams between two IEDs.
import { viewAddress } from './address.js';
import { alarmList } from './alarms.js';
import { element, plain } from './dom.js';
import {
  ago,
  facts,
  GRADES,
  gradeBadge,
  mark,
  names,
  notice,
  number,
  rate,
  remainder,
  several,
  stageBadge,
  table,
  tone,
} from './parts.js';

/** @import {Excerpt, Grade, Stage} from './parts.js' */
/**
 * @typedef {{name: string, sending: boolean, algorithm: string, framesPerSecond: number, quietMillis: number,
 *   trouble: string}} Flow
 * @typedef {{cep: string, reason: string, routine: boolean, dropped: number, spared: number, meaning: string,
 *   advice: string}} Drop
 * @typedef {{control: string, identity: string, release: string, rekeys: number, unprotected: string[],
 *   rules: {version: string, refusing: boolean, takesBypass: boolean, fileRules: number, fileKeys: string[]},
 *   latestRules: string,
 *   flows: Flow[]}} Enrolled
 * @typedef {{row: import('./station.js').CepRow, devices: string[], alarms: import('./alarms.js').Alarm[],
 *   dropped: Drop[], enrolled: Enrolled | null}} CepDetail
 * @typedef {{stream: string, grade: Grade, stage: Stage, algorithm: string, sent: number, received: number,
 *   note: string}} Delivery
 */

/** @param {Flow} flow */
function flowRow(flow) {
  const grade = flow.trouble !== '' ? 'fault' : flow.quietMillis < 0 ? 'unknown' : 'ok';
  const how = `${flow.sending ? 'out' : 'in'} · ${flow.algorithm || (grade === 'ok' ? 'plain' : GRADES[grade].toLowerCase())}`;
  return element(
    'tr',
    { 'data-key': flow.name },
    plain(
      'td.text',
      grade !== 'ok' && [mark(grade), ' '],
      plain('bdi', flow.name),
      plain('p.faint', how),
      flow.trouble !== '' && plain('p.cause', flow.trouble),
    ),
    plain('td.number', rate(flow.framesPerSecond, grade === 'ok')),
    plain('td.number', ago(flow.quietMillis)),
  );
}

/** @param {Drop} drop */
export const dropCells = ({ reason, meaning, advice, dropped, spared }) => [
  plain(
    'td.text',
    plain('strong', reason),
    plain('p.faint', meaning),
    advice !== '' && plain('p.faint', `→ ${advice}`),
  ),
  plain('td.number', number(dropped)),
  plain('td.number', number(spared)),
];

/** @param {Drop[]} drops */
function dropTables(drops) {
  const refused = drops.filter((drop) => !drop.routine).map((drop) => plain('tr', dropCells(drop)));
  const routine = drops.filter((drop) => drop.routine && drop.dropped > 0);
  return [
    plain('h3', 'Refused in the last 24 h'),
    refused.length === 0 ? notice('Nothing.') : table(['Reason', '#Dropped', '#Would drop'], refused),
    routine.length > 0 &&
      notice(`Routine filtering: ${routine.map((drop) => `${number(drop.dropped)} ${drop.reason}`).join(', ')}.`),
  ];
}

/** @param {Enrolled} cep */
function ruleSections({ unprotected, rules, latestRules }) {
  const behind =
    rules.version !== latestRules &&
    plain('span.cause', ` (${rules.refusing ? 'it refused' : 'it lacks'} ${latestRules})`);
  return [
    plain('h3', 'Crosses unprotected'),
    unprotected.length === 0
      ? notice('No rule or exception lets plain frames cross.')
      : plain(
          'ul.rules',
          unprotected.map((rule) => plain('li', rule)),
        ),
    plain('h3', 'Where its rules come from'),
    facts({
      Central: [
        rules.version === 'none' ? 'none' : `version ${rules.version}`,
        behind,
        !rules.takesBypass && '; its file refuses central bypass rules',
      ],
      'Its own file': [several(rules.fileRules, 'rule'), ...rules.fileKeys.map((key) => `protection.${key}`)].join(
        ', ',
      ),
    }),
  ];
}

/** @param {CepDetail} cep */
export function cepDetail({ row, devices, alarms, dropped, enrolled }) {
  const search = { at: row.name };
  return [
    plain('h2', row.name, ' ', gradeBadge(row.grade, row.stage)),
    row.doubt !== '' && plain('p.lead', `Unknown, because ${row.doubt}.`),
    enrolled === null && plain('p.lead', 'No CEP takes its frames. To bring its devices back, invite a CEP for them.'),
    alarmList(alarms),
    facts({
      Stage: enrolled !== null && stageBadge(row.stage),
      IEDs: names(row.ieds),
      Devices: devices.join(', '),
      ...(enrolled && {
        'Control address': enrolled.control,
        'Identity key': plain('code', enrolled.identity),
        'Roll call': row.rollCall,
        'Last report': row.ageMillis < 0 ? 'none since the authority started' : ago(row.ageMillis),
        Release: enrolled.release,
        Rekeys: number(enrolled.rekeys),
      }),
      See: [
        element('a', { href: viewAddress('history', search) }, 'its history'),
        ', ',
        element('a', { href: viewAddress('audit', search) }, 'its changes'),
      ],
    }),
    enrolled !== null && [
      plain('h3', 'Streams'),
      enrolled.flows.length === 0
        ? notice('None is reported now.')
        : table(['Stream', '#Rate', '#Last frame'], enrolled.flows.map(flowRow)),
      row.ageMillis >= 0 && ruleSections(enrolled),
    ],
    dropTables(dropped),
  ];
}

/** @param {string} publisher @param {string} subscriber @param {Excerpt<Delivery>} deliveries */
export function pairDetail(publisher, subscriber, deliveries) {
  const items = deliveries.items.map((one) =>
    element(
      `li.${tone(one.grade, one.stage)}`,
      { 'data-key': one.stream },
      plain('div', gradeBadge(one.grade, one.stage), plain('strong', plain('bdi', one.stream))),
      one.note !== '' && plain('p', one.note),
      facts({
        Stage: [stageBadge(one.stage), one.stage !== 'enforce' && ' a forged frame may get in'],
        Algorithm: one.algorithm || (one.grade === 'ok' ? 'plain' : ''),
        Published: rate(one.sent, one.grade === 'ok'),
        Received: rate(one.received, one.grade === 'ok'),
        See: element('a', { href: viewAddress('history', { q: one.stream }) }, 'its alarms'),
      }),
    ),
  );
  return [
    plain('h2', plain('bdi', publisher), ' → ', plain('bdi', subscriber)),
    items.length === 0 ? notice('No stream runs between them now.') : plain('ul.findings', items),
    remainder(deliveries),
  ];
}
