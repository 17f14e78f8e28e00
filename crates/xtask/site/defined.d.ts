/** Given to `web/sw.js` by the build: a hash of the whole site, and one of each file by its path. */
declare const SITE: { build: string; files: Record<string, string> };

/** Given to the page by the build: the tag of every language on offer. */
declare const LANGUAGES: string[];
