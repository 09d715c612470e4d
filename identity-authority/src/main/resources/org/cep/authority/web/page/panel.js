// Opens and closes the details, and moves the focus with them. On a narrow screen they take the place of the view.
import { addressWith, chosen, detailKind, NO_DETAIL } from './address.js';
import { alarmDetail } from './alarms.js';
import { ask, Refusal, request } from './authority.js';
import { cepDetail, pairDetail } from './details.js';
import { byId, plain, show } from './dom.js';
import { notice } from './parts.js';

/** @import {Child} from './dom.js' */

let subject = '';
let scrolled = 0;
/** @type {HTMLElement | null} */
let opener = null;

/** @returns {Promise<(mayAcknowledge: boolean) => Child>} */
export async function askDetail() {
  const [kind, publisher, subscriber] = [detailKind(), chosen('publisher'), chosen('subscriber')];
  if (kind === '') return () => null;
  const name = chosen(kind);
  const found = await ask(kind === 'publisher' ? 'pair' : kind);
  if (found instanceof Refusal)
    return () => [plain('h2', 'Not found'), notice(`There is no ${kind === 'cep' ? 'CEP' : kind} ${name} here.`)];
  if (kind === 'alarm') return (mayAcknowledge) => alarmDetail(found, mayAcknowledge);
  return () => (kind === 'cep' ? cepDetail(found) : pairDetail(publisher, subscriber, found));
}

/** Follows the address at once, before the authority has answered. */
export function placePanel() {
  const next = detailKind() === '' ? '' : JSON.stringify(Object.keys(NO_DETAIL).map(chosen));
  const panel = byId('panel');
  byId('close').setAttribute('href', addressWith(NO_DETAIL));
  if (next === subject) return;
  const focused = document.activeElement;
  if (subject === '') scrolled = scrollY;
  if (next !== '' && focused instanceof HTMLElement && byId('view').contains(focused)) opener = focused;
  const covered = !byId('view').checkVisibility();
  subject = next;
  panel.hidden = next === '';
  show('detail', notice('Loading'));
  show('refusal');
  if (next === '') {
    if (covered) scrollTo(0, scrolled);
    opener?.focus({ preventScroll: covered });
    opener = null;
    return;
  }
  panel.scrollTo(0, 0);
  panel.focus({ preventScroll: true });
  if (byId('view').checkVisibility()) opener?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  else scrollTo(0, 0);
}

/** @param {() => void} changed */
export function watchPanel(changed) {
  document.addEventListener('keydown', ({ key, target }) => {
    // In a search field, Escape clears the text.
    const clearing = target instanceof HTMLInputElement && target.type === 'search' && target.value !== '';
    if (key === 'Escape' && subject !== '' && !clearing) byId('close').click();
  });
  byId('panel').addEventListener('submit', (event) => {
    event.preventDefault();
    const query = new URLSearchParams({ alarm: chosen('alarm'), note: byId('note').value.trim() });
    attempt('It was not acknowledged', async () => {
      await request('acknowledge', query, 'POST');
      byId('panel').focus({ preventScroll: true });
      changed();
    });
  });
  byId('panel').addEventListener('click', ({ target }) => {
    if (target === byId('samples')) attempt('The frames could not be fetched', download);
  });
}

/** A plain link could not carry the token. */
async function download() {
  const alarm = chosen('alarm');
  const link = document.createElement('a');
  link.href = URL.createObjectURL(await (await request('samples', new URLSearchParams({ alarm }))).blob());
  link.download = `alarm-${alarm}.pcapng`;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** @param {string} outcome @param {() => Promise<void>} action */
async function attempt(outcome, action) {
  show('refusal');
  try {
    await action();
  } catch (failure) {
    show('refusal', `${outcome}: ${failure instanceof Refusal ? failure.message : 'the authority does not answer'}`);
  }
}
