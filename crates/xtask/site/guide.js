// Builds the revision guide from web/guide/, as one page for each language.
// crates/core/tests/suite/guide.rs holds its numbers and its runs to the engine.

import { readdir, readFile } from 'node:fs/promises';
import { marked } from 'marked';
import { escaped, readingStrings, writePage } from './reading.js';

const COLUMNS = ['wins', 'messages', 'failover', 'partition', 'users'];

/** @typedef {Record<string, string>} Words A text in each language. */

/** @param {string} name */
const read = async (name) => JSON.parse(await readFile(`web/guide/${name}.json`, 'utf8'));

class Writer {
  /** @param {string} language @param {Record<string, string>} words @param {Record<string, any>} generated */
  constructor(language, words, generated) {
    this.language = language;
    this.words = words;
    this.generated = generated;
  }

  /** The playground, in the reader's language. @param {string} rest */
  address(rest) {
    return escaped(`../?lang=${this.language}${rest}`);
  }

  /** A measured number, which opens its experiment. @param {string} name */
  figure(name) {
    const { value, figure, links } = this.generated.figures[name];
    const number = Math.round(value).toLocaleString(this.language);
    const text = figure.endsWith('_ms') ? this.words['reading.ms'].replace('{ms}', number) : number;
    const title = this.words['reading.inLab'];
    return `<a class="figure" href="${this.address(links[this.language])}" title="${title}">${text}</a>`;
  }

  /** Markdown, with `{name}` for a measured number. @param {Words} words */
  text(words) {
    const html = marked.parseInline(words[this.language], { async: false });
    return html.replace(/\{([\w-]+)\}/g, (_, name) => this.figure(name));
  }

  /** @param {Record<string, any>[]} algorithms */
  table(algorithms) {
    const title = (/** @type {string} */ column) => this.words[`reading.column.${column}`];
    const rows = algorithms.map((row) => {
      const cells = COLUMNS.map(
        (it) => `<td data-column="${title(it)}">${this.text(row[it])}</td>`,
      );
      return `<tr><th scope="row">${this.text(row.name)}</th>${cells.join('')}</tr>`;
    });
    const head = ['algorithm', ...COLUMNS].map((it) => `<th scope="col">${title(it)}</th>`);
    return `<table class="comparison"><thead><tr>${head.join('')}</tr></thead>
<tbody>${rows.join('\n')}</tbody></table>`;
  }

  /** @param {Record<string, any>} entry */
  answer({ id, question, answer, shows: { lesson, side, at_ms } }) {
    const run = lesson
      ? `&lesson=${lesson}${side ? `&side=${side}` : ''}&at=${at_ms}`
      : this.generated.runs[id];
    return `<details id="${id}"><summary>${escaped(question[this.language])}</summary>
<p>${this.text(answer)}</p>
<p class="see"><a class="button" href="${this.address(run)}">${this.words['reading.see']}</a></p>
</details>`;
  }

  /** @param {{ id: string, title: Words, questions: Record<string, any>[] }} topic */
  topic({ id, title, questions }) {
    const answers = questions.map((it) => this.answer(it)).join('\n');
    return `<h3 id="on-${id}">${escaped(title[this.language])}</h3>\n${answers}`;
  }

  /** In English order, with the English beside a translation, since papers and code use it. @param {{ id: string, term: Words, meaning: Words }[]} entries */
  glossary(entries) {
    const items = entries.map(({ id, term, meaning }) => {
      const own = term[this.language];
      const isTranslated = !own.toLowerCase().includes(term.en.split(',')[0].toLowerCase());
      const english = isTranslated ? `<span lang="en">${escaped(term.en)}</span>` : '';
      return `<div id="term-${id}"><dt><a href="#term-${id}">${escaped(own)}</a>${english}</dt>
<dd>${this.text(meaning)}</dd></div>`;
    });
    return `<dl class="glossary">${items.join('\n')}</dl>`;
  }
}

/** @param {string} site */
export async function buildGuide(site) {
  const sources = ['algorithms', 'questions', 'glossary', 'generated'];
  const [algorithms, topics, glossary, generated] = await Promise.all(sources.map(read));
  const languages = await readdir('web/locales');
  const pages = languages.map((language) => ({ language, path: `guide/${language}.html` }));
  for (const page of pages) {
    const words = await readingStrings(page.language);
    const write = new Writer(page.language, words, generated);
    const sections = {
      algorithms: `${write.table(algorithms)}<p class="small">${words['reading.measured']}</p>`,
      questions: topics.map((/** @type {any} */ it) => write.topic(it)).join('\n'),
      glossary: write.glossary(glossary),
    };
    const parts = Object.entries(sections).map(([id, html]) => ({
      jump: `<a class="button" href="#${id}">${words[`reading.section.${id}`]}</a>`,
      html: `<h2 id="${id}">${words[`reading.section.${id}`]}</h2>\n${html}`,
    }));
    const title = words['reading.title'];
    const article = `<h1>${title}</h1>
<p class="lede">${words['reading.lede']}</p>
<p class="jumps">${parts.map(({ jump }) => jump).join('')}</p>
${parts.map(({ html }) => html).join('\n')}`;
    const translations = pages.filter((other) => other !== page);
    await writePage(site, { ...page, title, article, contents: [], translations });
  }
}
