// Saves a run as one HTML file, by putting its link into the template that the build has made.

import { fetchFile } from '../shell/site.js';

/** @type {import('../export/formats.js').Offer['make']} */
export async function standalonePage({ session }) {
  const link = session.link();
  const template = await (await fetchFile('standalone.html')).text();
  // A URL holds no `<`, so it cannot end its block.
  const content = template.replace('{{link}}', () => link);
  return { content, ending: '.html', type: 'text/html' };
}
