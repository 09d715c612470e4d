// Alarms: in a list with their consequences folded under them, and one at a time.
import { element, plain } from './dom.js';
import { badge, cepLink, detailLink, facts, mark, notice, number, remainder, several, time } from './parts.js';

/** @import {Excerpt} from './parts.js' */
/**
 * @typedef {{sources: string[], reasons: string[], frames: number, delivered: number, first: string, last: string}} Attack
 * @typedef {{id: number, cep: string, kind: string, subject: string, severity: 'fault' | 'warning', detail: string,
 *   meaning: string, advice: string, raised: string, cleared: string | null, duration: string, cause: number | null,
 *   acknowledged: {time: string, by: string, note: string} | null, attack: Attack | null}} Alarm
 * @typedef {{grade: 'fault' | 'warning', alarm: Alarm, consequences: Excerpt<Alarm>, alike: Excerpt<Alarm>}} Incident
 * @typedef {{alarm: Alarm, cause: Alarm | null, consequences: Excerpt<Alarm>, samples: number}} AlarmDetail
 */

const MAX_NOTE = 300;

/** @param {Alarm} alarm */
export const alarmLink = ({ id, severity, kind }) =>
  detailLink(`a.badge.${severity}`, { alarm: String(id) }, mark(severity), kind);

/** @param {Alarm} alarm */
const heading = (alarm) =>
  plain(
    'div',
    alarmLink(alarm),
    cepLink(alarm.cep),
    alarm.acknowledged !== null && plain('span.acknowledged', 'acknowledged'),
  );

/** @param {Alarm} alarm */
const since = ({ raised, cleared, duration }) =>
  plain(
    'p.faint',
    cleared === null
      ? ['Since ', time(raised), `, ${duration}`]
      : [time(raised), cleared !== raised && `, for ${duration}`],
  );

/** @param {Alarm} alarm */
export const attackLine = ({ attack }) =>
  attack !== null &&
  plain(
    'p',
    plain(
      'strong',
      `${several(attack.frames, 'frame')}, `,
      attack.delivered === 0 ? 'none got in' : plain('span.cause', `${number(attack.delivered)} got in`),
    ),
  );

/** @param {Alarm[]} alarms */
export const alarmList = (alarms) =>
  plain(
    'ul.findings',
    alarms.map((alarm) =>
      element(`li.${alarm.severity}`, { 'data-key': alarm.id }, heading(alarm), plain('p', alarm.detail), since(alarm)),
    ),
  );

/** @param {Incident} incident */
export function folded({ consequences, alike }) {
  const others = alike.items.map(({ id, cep }) => detailLink('a.cep', { alarm: String(id) }, cep));
  const more = alike.total - alike.items.length;
  return [
    alike.total > 0 &&
      plain('div', plain('span.faint', 'Also at'), others, more > 0 && plain('span.faint', `and ${number(more)} more`)),
    consequences.total > 0 &&
      plain(
        'details',
        plain('summary', several(consequences.total, 'consequence')),
        alarmList(consequences.items),
        remainder(consequences),
      ),
  ];
}

/** @param {Excerpt<Incident>} incidents @param {boolean} filtered */
export function standingAlarms(incidents, filtered) {
  if (incidents.total === 0)
    return filtered ? notice('No alarm matches the filter.') : notice(mark('ok'), ' No alarm stands.');
  const items = incidents.items.map((incident) => {
    const { alarm } = incident;
    const advice = alarm.advice !== '' && alarm.acknowledged === null && plain('p.faint', `→ ${alarm.advice}`);
    const words = [plain('p', alarm.detail), attackLine(alarm), since(alarm), advice];
    return element(`li.${incident.grade}`, { 'data-key': alarm.id }, heading(alarm), words, folded(incident));
  });
  return [plain('ul.findings', items), remainder(incidents)];
}

/** @param {AlarmDetail} detail @param {boolean} mayAcknowledge */
export function alarmDetail({ alarm, cause, consequences, samples }, mayAcknowledge) {
  const { attack } = alarm;
  const download = element(
    'button',
    { type: 'button', id: 'samples' },
    `Download ${several(samples, 'frame')} (pcapng)`,
  );
  return [
    plain('h2', `Alarm ${alarm.id} `, badge(alarm.severity, alarm.kind)),
    plain('p.lead', alarm.detail),
    facts({
      At: cepLink(alarm.cep),
      Raised: time(alarm.raised),
      Cleared:
        alarm.cleared === null
          ? `not yet, after ${alarm.duration}`
          : [time(alarm.cleared), `, after ${alarm.duration}`],
      Effect: alarm.meaning || false,
      'What to do': alarm.advice || false,
    }),
    attack !== null && [
      plain('h3', 'The frames'),
      facts({
        'Claim to be': plain('bdi', alarm.subject),
        'Claimed source': attack.sources.join(', '),
        Reason: attack.reasons.join(', '),
        Count: `${number(attack.frames)}, of which ${attack.delivered === 0 ? 'none' : number(attack.delivered)} got in`,
        First: time(attack.first),
        Last: time(attack.last),
        Sample: samples === 0 ? 'none is kept' : download,
      }),
    ],
    plain('h3', 'Acknowledgement'),
    acknowledgement(alarm, consequences.total, mayAcknowledge),
    cause !== null && [plain('h3', 'Follows from'), alarmList([cause])],
    consequences.total > 0 && [plain('h3', 'Consequences'), alarmList(consequences.items), remainder(consequences)],
  ];
}

/** @param {Alarm} alarm @param {number} consequences @param {boolean} allowed */
function acknowledgement({ id, acknowledged }, consequences, allowed) {
  if (acknowledged !== null)
    return facts({ When: time(acknowledged.time), By: acknowledged.by, Note: acknowledged.note || false });
  if (!allowed) return notice('With no token and no login the page changes nothing: use cep-authority alarms.');
  return element(
    'form',
    { id: 'acknowledge', 'data-key': id },
    element('input', {
      id: 'note',
      maxlength: MAX_NOTE,
      'aria-label': 'Note',
      placeholder: 'Your name, or a note',
      autocomplete: 'off',
    }),
    plain('button', 'Acknowledge'),
    plain(
      'p.faint',
      `This goes into the audit log${consequences > 0 ? ', and covers the consequences' : ''}. It changes no traffic.`,
    ),
  );
}
