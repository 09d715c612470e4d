// The audit log, a page at a time.
import { addressWith, chosen } from './address.js';
import { element, plain } from './dom.js';
import { notice, table, time } from './parts.js';

/**
 * @typedef {{number: number, time: string, actor: string, summary: string, details: string[]}} Entry
 * @typedef {{entries: Entry[], more: boolean, actions: string[]}} AuditPage
 */

/** @param {Entry} entry */
const row = ({ number, time: moment, actor, summary, details }) =>
  element(
    'tr',
    { 'data-key': number },
    plain('td.number', number),
    plain('td', time(moment)),
    plain(
      'td.text.main',
      details.length === 0 ? summary : plain('details', plain('summary', summary), plain('pre', details.join('\n'))),
    ),
    plain('td.text.faint.actor', actor),
  );

/** @param {AuditPage} page */
export function auditTable({ entries, more }) {
  const newest = chosen('before') !== '' && element('a', { href: addressWith({ before: '' }) }, '← Newest');
  const older =
    more && element('a', { href: addressWith({ before: String(entries.at(-1)?.number) }), id: 'older' }, 'Older →');
  return [
    entries.length === 0 ? notice('No entry matches.') : table(['#Entry', 'Time', 'Change', 'By'], entries.map(row)),
    (newest || older) && plain('p.notice.pages', newest, older),
  ];
}
