// Builds elements from text, never from markup, and updates the page in place so that scroll and focus survive.

const SVG = 'http://www.w3.org/2000/svg';

/** @typedef {Node | string | number | false | null | Child[]} Child */

/**
 * @param {string} tag a name with any classes, such as "td.number" or "svg:rect.fault"
 * @param {Record<string, string | number>} attributes
 * @param {...Child} children
 */
export function element(tag, attributes, ...children) {
  const [name, ...classes] = tag.split('.');
  const made = name.startsWith('svg:') ? document.createElementNS(SVG, name.slice(4)) : document.createElement(name);
  if (classes.length > 0) made.setAttribute('class', classes.join(' '));
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  append(made, children);
  return made;
}

/** @param {string} tag @param {...Child} children */
export const plain = (tag, ...children) => element(tag, {}, ...children);

/** @param {string} id */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** Makes an element's contents like these. @param {string} id @param {...Child} children */
export function show(id, ...children) {
  const focused = document.activeElement;
  patchChildren(byId(id), plain('div', ...children));
  // Moving an element, as when its row gets into trouble, drops its focus.
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

/** @param {Element} parent @param {Child} child */
function append(parent, child) {
  if (Array.isArray(child)) for (const each of child) append(parent, each);
  else if (child instanceof Node) parent.append(child);
  else if (child !== false && child !== null && child !== '') parent.append(String(child));
}

/** Each child under its data-key, or else under its place among those of its kind. @param {Node} parent */
function keyed(parent) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return new Map(
    Array.from(parent.childNodes, (child) => {
      const key = `${child.nodeName} ${child instanceof HTMLElement ? child.dataset.key : ''}`;
      seen.set(key, (seen.get(key) ?? 0) + 1);
      return [`${seen.get(key)} ${key}`, child];
    }),
  );
}

/** @param {Node} shown @param {Node} wanted */
function patchChildren(shown, wanted) {
  const old = keyed(shown);
  const next = keyed(wanted);
  for (const [key, child] of old) if (!next.has(key)) child.remove();
  /** @type {Node | null} */
  let place = shown.firstChild;
  next.forEach((child, key) => {
    const kept = old.get(key);
    if (kept) patch(kept, child);
    if (kept && kept === place) place = kept.nextSibling;
    else shown.insertBefore(kept ?? child, place);
  });
}

/** @param {Node} shown @param {Node} wanted */
function patch(shown, wanted) {
  if (shown.isEqualNode(wanted)) return;
  if (shown instanceof Element && wanted instanceof Element) {
    for (const name of shown.getAttributeNames()) {
      // Whether a disclosure is open is up to the reader.
      if (name !== 'open' && !wanted.hasAttribute(name)) shown.removeAttribute(name);
    }
    for (const { name, value } of wanted.attributes) {
      if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
    }
    patchChildren(shown, wanted);
  } else {
    shown.nodeValue = wanted.nodeValue;
  }
}
