// Requests to the authority, with the access token.
import { addressWith, choice, chosen } from './address.js';

const PATIENCE_MILLIS = 8000;
const TOKEN = 'cep-token';

/** The authority answered, and said no. */
export class Refusal extends Error {
  /** @param {Response} response @param {string} reason */
  constructor({ status, headers }, reason) {
    super(reason);
    this.status = status;
    this.wantsToken = headers.get('WWW-Authenticate')?.startsWith('Bearer') ?? false;
  }
}

/** Where a browser forbids storage, the token lasts as long as the page. */
let token = '';

/** @param {string} text the token, or a link that holds it */
export function keepToken(text) {
  token = /[0-9a-f]{64}/.exec(text)?.[0] ?? '';
  try {
    if (token !== '') localStorage.setItem(TOKEN, token);
  } catch {
    // It is still in the variable.
  }
}

/** Moves a token out of the address, so that it is in no link that is copied from the page. */
export function takeTokenFromAddress() {
  if (!choice().has('token')) return;
  keepToken(chosen('token'));
  history.replaceState(null, '', addressWith({ token: '' }));
}

/** Another tab may have been given a newer one. */
function latestToken() {
  try {
    return localStorage.getItem(TOKEN) ?? token;
  } catch {
    return token;
  }
}

/** @param {string} name @param {URLSearchParams} query @param {'GET' | 'POST'} method */
export async function request(name, query, method = 'GET') {
  const headers = new Headers({ 'X-Requested-With': 'cep-page' });
  // Where there is a login instead, the browser fills this header in.
  if (latestToken() !== '') headers.set('Authorization', `Bearer ${latestToken()}`);
  const address = new URL(`data/${name}?${query}`, location.origin + location.pathname);
  const response = await fetch(address, { method, headers, signal: AbortSignal.timeout(PATIENCE_MILLIS) });
  if (!response.ok) throw new Refusal(response, (await response.text()).trim());
  return response;
}

/**
 * Asks about what is chosen. A choice that names nothing, or is malformed, gives the authority's reason.
 * @param {string} name
 * @returns {Promise<any>} the JSON of the route of that name in PageRoutes, or a Refusal
 */
export async function ask(name) {
  try {
    return await (await request(name, choice())).json();
  } catch (failure) {
    if (failure instanceof Refusal && [400, 404].includes(failure.status)) return failure;
    throw failure;
  }
}
