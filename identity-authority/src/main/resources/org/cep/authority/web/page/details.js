// @ts-check
// What the drawer shows of one CEP, or of the streams between two IEDs.
import { element, plain } from './dom.js';
import { ago, badge, finding, mark, notice, number, rate, remainder, table } from './parts.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {{name: string, sending: boolean, algorithm: string, framesPerSecond: number, quietMillis: number, trouble: string}} Flow */
/**
 * @typedef {{stream: string, grade: import('./parts.js').Grade, stage: string, algorithm: string, sent: number,
 *   received: number, note: string}} Delivery
 */

/** @param {Record<string, Child>} values */
const facts = (values) => plain('dl', Object.entries(values).map(([name, value]) => [plain('dt', name), plain('dd', value || '–')]));

/** @param {Flow} flow */
function flowRow(flow) {
  const grade = flow.trouble !== '' ? 'fault' : flow.quietMillis < 0 ? 'idle' : 'ok';
  return element(
    'tr',
    { 'data-key': flow.name },
    plain('td.text', mark(grade), ' ', plain('bdi', flow.name), flow.trouble !== '' && plain('p.cause', flow.trouble)),
    plain('td', flow.sending ? 'out' : 'in'),
    plain('td', flow.algorithm || (grade === 'ok' ? 'plain' : '–')),
    plain('td.number', rate(flow.framesPerSecond, grade === 'ok')),
    plain('td.number', ago(flow.quietMillis)),
  );
}

/**
 * @param {{row: import('./overview.js').CepRow, devices: string[], control: string, identity: string, release: string,
 *   rekeys: number, findings: import('./parts.js').Finding[], flows: Flow[],
 *   dropped: {reason: string, frames: number, meaning: string, advice: string}[]}} cep
 */
export function cepDetail(cep) {
  const losses = cep.dropped.map((loss) =>
    plain('tr', plain('td', loss.reason), plain('td.number', number(loss.frames)), plain('td.text.faint', loss.meaning, loss.advice !== '' && plain('p', `→ ${loss.advice}`))),
  );
  return [
    plain('h2', cep.row.name, ' ', badge(cep.row.grade)),
    plain('ul.findings', cep.findings.map((found) => finding(found, null))),
    facts({
      Stage: cep.row.stage,
      IEDs: plain('span.names', cep.row.ieds.map((ied) => plain('bdi', ied))),
      Devices: cep.devices.join(', '),
      'Control address': cep.control,
      'Identity key': plain('code', cep.identity),
      'Roll call': cep.row.rollCall,
      'Last report': ago(cep.row.ageMillis),
      Release: cep.release,
      Rekeys: number(cep.rekeys),
    }),
    plain('h3', 'Streams'),
    cep.flows.length === 0 ? notice('None is reported now.') : table(['Stream', 'Way', 'Algorithm', '#Rate', '#Last frame'], cep.flows.map(flowRow)),
    plain('h3', 'Dropped since it started'),
    losses.length === 0 ? notice('No drop was reported.') : table(['Reason', '#Frames', 'Meaning'], losses),
  ];
}

/** @param {string} publisher @param {string} subscriber @param {import('./parts.js').Excerpt<Delivery>} deliveries */
export function pairDetail(publisher, subscriber, deliveries) {
  const items = deliveries.items.map((one) =>
    element(
      `li.${one.grade}`,
      { 'data-key': one.stream },
      plain('div', badge(one.grade), plain('strong', plain('bdi', one.stream))),
      one.note !== '' && plain('p', one.note),
      facts({
        Stage: one.stage,
        Algorithm: one.algorithm || (one.grade === 'ok' && 'plain'),
        Published: rate(one.sent, one.grade === 'ok'),
        Received: rate(one.received, one.grade === 'ok'),
      }),
    ),
  );
  return [
    plain('h2', plain('bdi', publisher), ' → ', plain('bdi', subscriber)),
    items.length === 0 ? notice('No stream runs between them now.') : plain('ul.findings', items),
    remainder(deliveries),
  ];
}
