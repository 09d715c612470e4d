// @ts-check
// Asks the authority every two seconds. What is chosen lives in the address after #, so a view can be passed on.
import { cepDetail, pairDetail } from './details.js';
import { byId, show } from './dom.js';
import { legend, matrixTable } from './matrix.js';
import { alarms, auditTable, cepTable, tabs, totals } from './overview.js';
import { notice } from './parts.js';

const PERIOD_MILLIS = 2000;
const PATIENCE_MILLIS = 8000;
const ROOMY_COLUMNS = 12;
const NO_DETAIL = { cep: '', publisher: '', subscriber: '' };

let choice = new URLSearchParams();
let round = 0;
let timer = 0;
let auditShown = '';
let answered = '';
/** @type {HTMLElement | null} */
let opener = null;

/** @param {string} name */
const chosen = (name) => choice.get(name) ?? '';

/** @param {Record<string, string>} changes */
function choose(changes) {
  Object.entries(changes).forEach(([name, value]) => (value === '' ? choice.delete(name) : choice.set(name, value)));
  history.replaceState(null, '', `#${choice}`);
  refresh();
}

/** Null if there is no such thing. @param {string} name */
async function ask(name) {
  const address = new URL(`data/${name}?${choice}`, location.origin + location.pathname);
  const response = await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MILLIS) });
  if (response.ok) return response.json();
  if (response.status === 404) return null;
  throw new RangeError(await response.text());
}

async function detail() {
  if (chosen('cep') === '' && chosen('publisher') === '') return null;
  const found = await ask(chosen('cep') !== '' ? 'cep' : 'pair');
  if (found === null) return notice('This is no longer on the bus.');
  return found.row ? cepDetail(found) : pairDetail(chosen('publisher'), chosen('subscriber'), found);
}

/** @param {any} station the record of that name in Site.java */
function showStation({ buses, bus, auditHead }) {
  const filtered = chosen('q') !== '' || chosen('trouble') !== '';
  const matrix = bus?.matrix ?? { rows: [], subscribers: [], pairs: 0 };
  const compact = chosen('compact') === '' ? matrix.subscribers.length > ROOMY_COLUMNS : chosen('compact') === 'true';
  const troubled = buses.reduce((/** @type {number} */ count, /** @type {any} */ tab) => count + tab.troubled, 0);
  document.title = `${troubled > 0 ? `(${troubled}) ` : ''}CEP authority`;
  byId('compact').checked = compact;
  show('buses', tabs(buses, bus?.name));
  show('totals', bus && totals(bus.totals));
  show('alarms', alarms(bus?.alarms ?? { items: [], total: 0 }, filtered));
  show('matrix', matrixTable(matrix, compact, filtered));
  show('legend', legend(matrix, compact));
  show('ceps', cepTable(bus?.ceps ?? { items: [], total: 0 }, filtered));
  show('head', `head ${auditHead}`);
}

/** Old figures must never pass for live ones. @param {string} outage */
function showContact(outage) {
  if (outage === '') answered = new Date().toLocaleTimeString('en-GB');
  else document.title = 'No contact: CEP authority';
  document.body.classList.toggle('stale', outage !== '');
  byId('outage').hidden = outage === '';
  show('outage', outage !== '' && `${outage} ${answered && `What you see is from ${answered}.`}`);
  show('pulse', outage === '' ? `Live ${answered}` : 'No contact');
}

async function refresh() {
  clearTimeout(timer);
  const mine = ++round;
  try {
    const [station, details] = await Promise.all([ask('station'), detail()]);
    const auditWanted = `${station.auditHead} ${chosen('q')}`;
    const entries = auditWanted === auditShown ? null : await ask('audit');
    if (mine !== round) return;
    showStation(station);
    if (entries) show('audit', auditTable(entries));
    auditShown = auditWanted;
    const opening = byId('drawer').hidden && details !== null;
    byId('drawer').hidden = details === null;
    show('detail', details);
    if (opening) byId('close').focus();
    showContact('');
  } catch (failure) {
    if (mine !== round) return;
    showContact(failure instanceof RangeError ? failure.message : 'The authority does not answer. CEPs forward without it.');
  }
  timer = setTimeout(refresh, PERIOD_MILLIS);
}

function closeDrawer() {
  byId('drawer').hidden = true;
  opener?.focus({ preventScroll: true });
  choose(NO_DETAIL);
}

function followAddress() {
  choice = new URLSearchParams(location.hash.slice(1));
  byId('filter').value = chosen('q');
  byId('trouble').checked = chosen('trouble') !== '';
  refresh();
}

document.addEventListener('click', ({ target }) => {
  const button = target instanceof Element ? target.closest('button') : null;
  const { bus, cep = '', publisher = '', subscriber = '' } = button?.dataset ?? {};
  if (bus) {
    choose({ ...NO_DETAIL, bus });
  } else if (cep || publisher) {
    opener = button;
    choose({ cep, publisher, subscriber });
  }
});
document.addEventListener('keydown', ({ key }) => key === 'Escape' && !byId('drawer').hidden && closeDrawer());
byId('close').addEventListener('click', closeDrawer);
byId('filter').addEventListener('input', () => choose({ q: byId('filter').value }));
byId('trouble').addEventListener('change', () => choose({ trouble: byId('trouble').checked ? 'true' : '' }));
byId('compact').addEventListener('change', () => choose({ compact: String(byId('compact').checked) }));
window.addEventListener('hashchange', followAddress);
followAddress();
