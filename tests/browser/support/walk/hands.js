// The walk's part inside the page. A step is one call, since a round trip costs more than a click.

/** Runs before the page's own scripts, and defines `window.hands`. */
export function installHands() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const shown = (selector) =>
    all(selector).filter((it) => it.checkVisibility({ visibilityProperty: true }));
  const texts = (selector) => shown(selector).map((it) => it.textContent);
  const nameOf = (it) => it.ariaLabel || it.labels?.[0]?.textContent || it.textContent;
  const soon = () => scheduler.postTask(() => {});
  const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));
  const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  // Every frame seems late, so playback moves by its longest step and a seed repeats its walk.
  let lateness = 0;
  const requestFrame = window.requestAnimationFrame;
  window.requestAnimationFrame = (draw) => {
    lateness += 1000;
    return requestFrame((now) => draw(now + lateness));
  };

  let loading = 0;
  for (const [owner, name] of [
    [window, 'fetch'],
    [Response.prototype, 'json'],
  ]) {
    const original = owner[name];
    owner[name] = function (...args) {
      loading++;
      return original.apply(this, args).finally(() => loading--);
    };
  }

  // A saved file is read here, and never written to the disk.
  let receive;
  URL.createObjectURL = (blob) => {
    receive?.(blob.text());
    return 'data:,';
  };
  const click = HTMLAnchorElement.prototype.click;
  HTMLAnchorElement.prototype.click = function () {
    if (!this.download) click.call(this);
  };

  const view = () => document.getElementById('playground').dataset.view;

  function isWorking() {
    return (
      loading > 0 ||
      shown('[aria-busy=true]').length > 0 ||
      texts('#caption, .sentence').some((text) => text.startsWith('Working out')) ||
      shown('.stage:not(.logs .stage)').some((stage) => !stage.querySelector('[data-node]')) ||
      (view() === 'lab' &&
        !document.querySelector('.lab:has(.lab-list > :nth-child(4)) [aria-busy=false]'))
    );
  }

  /** A long experiment is cancelled once it has some results. */
  async function settle() {
    const PATIENCE_MS = 150;
    const HANG_MS = 30_000;
    const began = performance.now();
    await soon();
    while (isWorking()) {
      const waited = performance.now() - began;
      if (waited > HANG_MS) throw new Error('The page is still working.');
      if (waited > PATIENCE_MS && texts('.lab-form progress + p')[0]?.endsWith('…'))
        shown('.lab-form button')
          .find((it) => nameOf(it) === 'Cancel')
          .click();
      await after(4);
    }
  }

  let lastView;

  /** `state` is what a link must bring back; `edits` is what only this tab has. */
  async function look() {
    await settle();
    if (view() !== lastView) {
      // A stage is drawn once it has a size.
      await frame().then(frame).then(settle);
      lastView = view();
    }
    const status = texts('.lab-form progress + p')[0] ?? '';
    const value = (it) => (it.type === 'checkbox' ? it.checked : it.value);
    const { events, digest } = window.hustings.report();
    return {
      view: view(),
      document: history.state?.document,
      link: window.hustings.link(),
      events,
      digest,
      state: {
        words: texts('.clock, #summary, #caption, .sentence, .scoreboard tbody, .lab-results h2'),
        nodes: shown('.stage [data-node]').map(nameOf),
      },
      edits: {
        form: shown('.lab-fields :is(input, select)').map(value),
        entry: texts('.lab-list [aria-current=true]'),
      },
      editor: shown('.editor textarea')[0]?.value,
      isEdited: shown('.editor .primary:enabled').length > 0,
      status,
      results: status.startsWith('Trials in all') ? texts('.lab-results h2') + status : undefined,
      complaints: texts('.notice.error, .notice.warning'),
      canGo: { back: navigation.canGoBack, forward: navigation.canGoForward },
    };
  }

  /** One of the controls that a user could work now. `luck` is from 0 to 1. */
  function pick({ selector, name, luck }) {
    const controls = shown(selector).filter(
      (it) =>
        !it.disabled &&
        it.ariaDisabled !== 'true' &&
        (!name || name === nameOf(it) || name.test?.(nameOf(it))),
    );
    return controls[Math.floor(luck * controls.length)];
  }

  /** Presses a control, or sets a field to `value`. Gives nothing if there is no such control. */
  async function use({ value, saves, frames = 0, ...which }) {
    const control = pick(which);
    if (!control) return;
    let did = `${nameOf(control).trim().slice(0, 60)}`;
    const saving = saves && new Promise((resolve) => (receive = resolve));
    if (control instanceof HTMLSelectElement) {
      control.selectedIndex = Math.floor(value * control.length);
      did += ` = ${control.selectedOptions[0]?.text}`;
    } else if (value !== undefined) {
      control.value = value;
      did += ` = ${JSON.stringify(value).slice(0, 60)}`;
    }
    if (value === undefined) control.click();
    else
      for (const type of ['input', 'change'])
        control.dispatchEvent(new Event(type, { bubbles: true }));
    for (let count = 0; count < frames; count++) await frame();
    shown('#playback [data-label="playback.pause"]')[0]?.click();
    return { did, saved: await saving, seen: await look() };
  }

  window.hands = { look, use };
}
