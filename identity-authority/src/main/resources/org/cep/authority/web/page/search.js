// The filter and the other controls above the lists. Each one's name is its key in the address.
import { addressWith, chosen } from './address.js';
import { byId, element, show } from './dom.js';

const controls = () => /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll('main [name]'));

/** The control that made the present history entry, while somebody is still typing in it. @type {Element | null} */
let typing = null;

/** @param {() => void} changed */
export function watchControls(changed) {
  for (const control of controls()) {
    control.addEventListener('input', () => {
      const ticked = control.checked ? 'true' : (control.dataset.off ?? '');
      const address = addressWith({ before: '', [control.name]: control.type === 'checkbox' ? ticked : control.value });
      if (typing === control) history.replaceState(null, '', address);
      else history.pushState(null, '', address);
      typing = ['search', 'date'].includes(control.type) ? control : null;
      byId('hours').disabled = isDated();
      changed();
    });
    control.addEventListener('blur', () => {
      typing = null;
    });
  }
}

/** Sets them to the address, as after Back. */
export function restoreControls() {
  typing = null;
  for (const control of controls()) {
    if (control.type === 'checkbox') control.checked = chosen(control.name) === 'true';
    else control.value = chosen(control.name);
  }
  byId('hours').disabled = isDated();
}

/** Fills a list. Whatever the address names is in it, so that no search is hidden. @param {string} id @param {string[]} values */
export function offer(id, values) {
  const value = chosen(byId(id).name);
  const all = [...new Set(['', ...values, value])];
  show(
    id,
    all.map((each) => element('option', { value: each, 'data-key': each }, each || 'any')),
  );
  byId(id).value = value;
}

const isDated = () => chosen('from') !== '' || chosen('to') !== '';
