// What is chosen lives in the address after #, so each view has a history entry and a link that can be passed on.

/** The keys that open the details. */
export const NO_DETAIL = { cep: '', publisher: '', subscriber: '', alarm: '' };

/** @param {string} name */
export const chosen = (name) => choice().get(name) ?? '';

export const choice = () => new URLSearchParams(location.hash.slice(1));

const VIEWS = /** @type {const} */ (['station', 'history', 'audit']);

export const view = () => VIEWS.find((name) => name === chosen('view')) ?? VIEWS[0];

/** Which kind of details the address asks for, or empty. */
export const detailKind = () => ['alarm', 'cep', 'publisher'].find((name) => chosen(name) !== '') ?? '';

/** The present address with these changes. An empty value removes its key. @param {Record<string, string>} changes */
export function addressWith(changes) {
  const next = choice();
  // A bare # would scroll to the top.
  next.set('view', view());
  for (const [name, value] of Object.entries(changes)) {
    if (value === '') next.delete(name);
    else next.set(name, value);
  }
  return `#${next}`;
}

/** @param {Record<string, string>} subject */
export const detailAddress = (subject) => addressWith({ ...NO_DETAIL, ...subject });

/** Another view of the same bus, with no search but this. @param {string} name @param {Record<string, string>} search */
export function viewAddress(name, search = {}) {
  const entries = Object.entries({ view: name, bus: chosen('bus'), ...search });
  return `#${new URLSearchParams(entries.filter(([, value]) => value !== ''))}`;
}
