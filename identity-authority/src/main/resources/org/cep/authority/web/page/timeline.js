// The history: a lane for each CEP with a bar for each alarm, the same as a list, and what was refused.
import { detailAddress } from './address.js';
import { alarmLink, attackLine, folded } from './alarms.js';
import { dropCells } from './details.js';
import { element, plain } from './dom.js';
import { cepLink, notice, number, remainder, table, time } from './parts.js';

/** @import {Alarm, Incident} from './alarms.js' */
/** @import {Excerpt} from './parts.js' */
/**
 * @typedef {{from: string, until: string, alarms: Excerpt<Incident>, cut: boolean,
 *   refused: Excerpt<import('./details.js').Drop>, kinds: string[]}} Timeline
 */

const MAX_LANES = 40;
const LEAST_PERCENT = 0.6;
const SHORTEST_MILLIS = 60_000;

/** The axis begins at the first alarm, so that a short night is not a sliver of a quiet month. @param {Timeline} history */
export function chart({ from, until, alarms }) {
  const causes = alarms.items.flatMap(({ alarm, alike }) => [alarm, ...alike.items]);
  const all = [...causes, ...alarms.items.flatMap(({ consequences }) => consequences.items)];
  if (all.length === 0) return notice('No alarm matches in this period.');
  const end = Date.parse(until);
  const first = Math.max(Date.parse(from), Math.min(...all.map(({ raised }) => Date.parse(raised))));
  const start = Math.min(first, end - SHORTEST_MILLIS);
  /** @param {string} moment */
  const place = (moment) => Math.min(100, Math.max(0, (100 * (Date.parse(moment) - start)) / (end - start)));

  /** @param {Alarm} alarm */
  function bar(alarm) {
    const left = Math.min(place(alarm.raised), 100 - LEAST_PERCENT);
    const width = Math.max(LEAST_PERCENT, place(alarm.cleared ?? until) - left);
    const [y, height] = causes.includes(alarm) ? [3, 13] : [18, 6];
    const title = plain('svg:title', `${alarm.kind}: ${alarm.detail}\n${alarm.raised}, ${alarm.duration}`);
    const shape = element(`svg:rect.${alarm.severity}`, { x: `${left}%`, width: `${width}%`, y, height, rx: 2 }, title);
    // The list below has the same links, for the keyboard.
    return element('svg:a', { href: detailAddress({ alarm: String(alarm.id) }), tabindex: -1 }, shape);
  }

  const ceps = [...new Set(all.map(({ cep }) => cep))];
  const lanes = ceps
    .slice(0, MAX_LANES)
    .sort()
    .map((cep) => {
      // The oldest first, so that a long alarm covers no later one.
      const bars = all
        .filter((alarm) => alarm.cep === cep)
        .sort((a, b) => a.raised.localeCompare(b.raised))
        .map(bar);
      return element(
        'div.lane',
        { 'data-key': cep },
        cepLink(cep),
        element('svg:svg', { 'aria-hidden': 'true' }, bars),
      );
    });
  const ticks = [start, (start + end) / 2, end].map((millis) =>
    time(new Date(millis).toISOString().replace(/\.\d+/, '')),
  );
  return [
    lanes,
    plain('div.lane', plain('span'), plain('div.axis', ticks)),
    notice(
      'Thick bars are causes, and thin ones their consequences.',
      ceps.length > MAX_LANES && ` ${number(ceps.length - MAX_LANES)} more CEPs had alarms.`,
    ),
  ];
}

/** @param {Timeline} history */
export function pastAlarms({ alarms, cut }) {
  const rows = alarms.items.map((incident) => {
    const { alarm } = incident;
    const lasted = alarm.cleared === alarm.raised ? '–' : alarm.duration;
    return element(
      'tr',
      { 'data-key': alarm.id },
      plain('td', time(alarm.raised)),
      plain('td', alarm.cleared === null ? plain('strong.cause', `${alarm.duration} so far`) : lasted),
      plain('td', alarmLink(alarm)),
      plain('td', cepLink(alarm.cep)),
      plain(
        'td.text.main',
        alarm.detail,
        ' ',
        alarm.acknowledged !== null && plain('span.acknowledged', 'acknowledged'),
        attackLine(alarm),
        folded(incident),
      ),
    );
  });
  return [
    rows.length === 0 ? notice('None.') : table(['Raised', 'Lasted', 'Alarm', 'At', 'What happened'], rows),
    (cut || alarms.items.length < alarms.total) &&
      notice('There are older ones: narrow the search, or export them all with cep-authority alarms.'),
  ];
}

/** @param {Timeline} history */
export function refusals({ refused }) {
  const rows = refused.items.map((drop) => plain('tr', plain('td', cepLink(drop.cep)), dropCells(drop)));
  return [
    rows.length === 0 ? notice('Nothing.') : table(['At', 'Reason', '#Dropped', '#Would drop'], rows),
    remainder(refused),
  ];
}
