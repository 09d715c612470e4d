// Follows the address, asks the authority every two seconds, and says so when it does not answer.
import { chosen, view, viewAddress } from './address.js';
import { standingAlarms } from './alarms.js';
import { auditTable } from './audit.js';
import { ask, keepToken, Refusal, takeTokenFromAddress } from './authority.js';
import { byId, element, plain, show } from './dom.js';
import { legend, matrixTable } from './matrix.js';
import { askDetail, placePanel, watchPanel } from './panel.js';
import { offer, restoreControls, watchControls } from './search.js';
import { cepTable, tabs, totals } from './station.js';
import { chart, pastAlarms, refusals } from './timeline.js';

/** @import {Station} from './station.js' */

const PERIOD_MILLIS = 2000;
const HISTORY_MILLIS = 10_000;
const TYPING_MILLIS = 150;
const ROOMY_COLUMN_PIXELS = 110;
const TITLES = { station: 'Station', history: 'History', audit: 'Audit log' };
const HINTS = {
  station: 'Filter by CEP, stream, alarm, stage or address',
  history: 'Search the alarms',
  audit: 'Search the entries',
};
const NOTHING = { items: [], total: 0 };

let round = 0;
let timer = 0;
let answered = '';
/** What the history or the audit log was last fetched for. Searching them costs the authority more than the rest. */
let searched = '';

/** @param {Station} station */
function showStation({ bus }) {
  const filtered = chosen('q') !== '' || chosen('trouble') !== '';
  const matrix = bus?.matrix ?? { rows: [], subscribers: [], pairs: 0 };
  const crowded = matrix.subscribers.length * ROOMY_COLUMN_PIXELS > innerWidth;
  const compact = chosen('compact') === '' ? crowded : chosen('compact') === 'true';
  byId('compact').checked = compact;
  show('totals', bus && totals(bus.totals));
  show('alarms', standingAlarms(bus?.alarms ?? NOTHING, chosen('q') !== ''));
  show('matrix', matrixTable(matrix, compact, filtered));
  show('legend', legend(matrix));
  show('ceps', cepTable(bus?.ceps ?? NOTHING, filtered));
}

/** @param {import('./timeline.js').Timeline} history */
function showHistory(history) {
  offer('kind', history.kinds);
  show('chart', chart(history));
  show('past', pastAlarms(history));
  show('refused', refusals(history));
}

/** @param {import('./audit.js').AuditPage} page */
function showAudit(page) {
  offer('action', page.actions);
  show('audit', auditTable(page));
}

/** @param {Station} station */
function showHeader({ buses, bus, auditHead }) {
  const alarms = buses.reduce((count, tab) => count + tab.alarms, 0);
  const place = chosen('cep') || (chosen('alarm') && `Alarm ${chosen('alarm')}`) || TITLES[view()];
  document.title = `${alarms > 0 ? `(${alarms}) ` : ''}${place} · CEP authority`;
  show('buses', tabs(buses, bus?.name ?? ''));
  show('head', `head ${auditHead}`);
  show('names', bus?.ceps.items.map(({ name }) => element('option', { value: name })) ?? []);
}

/** Says why there is nothing to show, in place of the view. @param {string} reason */
function showMistake(reason) {
  byId('mistake').hidden = reason === '';
  byId('results').hidden = reason !== '';
  show('mistake', plain('p', reason), element('a', { href: viewAddress(view(), { bus: '' }) }, 'Start again'));
}

/** Old figures must never pass for live ones. @param {string} outage */
function showContact(outage) {
  if (outage !== '') document.title = 'No contact · CEP authority';
  document.body.classList.toggle('stale', outage !== '');
  byId('outage').hidden = outage === '';
  show('outage', outage !== '' && `${outage} ${answered && `What you see is from ${answered}.`}`);
  show('pulse', outage === '' ? `Live ${answered}` : 'No contact');
}

/** @param {boolean} locked */
function showLock(locked) {
  byId('lock').hidden = !locked;
  byId('content').hidden = locked;
  if (!locked) return;
  showContact('');
  document.title = 'Locked · CEP authority';
  show('pulse', 'Locked');
  show('buses');
}

/** @param {Station} station */
function searchFor({ auditHead, buses }) {
  const time = view() === 'history' && [buses, Math.floor(Date.now() / HISTORY_MILLIS)];
  return JSON.stringify([location.hash, auditHead, time]);
}

async function refresh() {
  clearTimeout(timer);
  const mine = ++round;
  try {
    const [station, detail] = await Promise.all([
      /** @type {Promise<Station | Refusal>} */ (ask('station')),
      askDetail(),
    ]);
    if (station instanceof Refusal) throw station;
    const search = searchFor(station);
    const found = view() === 'station' || search === searched ? null : await ask(view());
    if (mine !== round) return;
    answered = station.now;
    searched = found instanceof Refusal ? '' : search;
    const noBus = station.bus === null && chosen('bus') !== '' && view() !== 'audit';
    showLock(false);
    showHeader(station);
    showMistake(noBus ? `There is no bus named “${chosen('bus')}”.` : found instanceof Refusal ? found.message : '');
    if (view() === 'station') showStation(station);
    else if (found !== null && !(found instanceof Refusal)) (view() === 'history' ? showHistory : showAudit)(found);
    show('detail', detail(station.mayAcknowledge));
    showContact('');
  } catch (failure) {
    if (mine !== round) return;
    if (failure instanceof Refusal && failure.wantsToken) showLock(true);
    else
      showContact(
        failure instanceof Refusal ? failure.message : 'The authority does not answer. CEPs forward without it.',
      );
  }
  timer = setTimeout(refresh, PERIOD_MILLIS);
}

function followAddress() {
  takeTokenFromAddress();
  document.body.dataset.view = view();
  const links = Object.entries(TITLES).map(([name, title]) =>
    element('a', { href: viewAddress(name), 'aria-current': String(name === view()) }, title),
  );
  show('views', links);
  byId('filter').placeholder = HINTS[view()];
  restoreControls();
  placePanel();
  refresh();
}

watchControls(() => {
  placePanel();
  round++;
  clearTimeout(timer);
  timer = setTimeout(refresh, TYPING_MILLIS);
});
watchPanel(refresh);
byId('lock').addEventListener('submit', (event) => {
  event.preventDefault();
  keepToken(byId('token').value);
  byId('token').value = '';
  byId('token').placeholder = 'That was not the current token';
  refresh();
});
window.addEventListener('hashchange', followAddress);
followAddress();
