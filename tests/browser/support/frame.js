// How a user reaches each part of the page, at any size and in either language.

const isTrue = async (locator, name) => (await locator.getAttribute(name)) === 'true';
const loaded = (page, id) => page.locator(`#panel-${id}:not([aria-busy])`).waitFor();

async function openPanel(page) {
  // On a phone the inspector stands in the sheet's place.
  if (await page.locator('.inspecting.with-panel #side:not(:visible)').count())
    await page.keyboard.press('Escape');
  if (await page.locator('#side-top').isHidden()) await page.locator('#open-panel').click();
}

/** Opens the side panel, and gives the ID of each tab on offer. */
export async function tabsOf(page) {
  await openPanel(page);
  return page.getByRole('tab').evaluateAll((tabs) => tabs.map(({ id }) => id.slice('tab-'.length)));
}

/** Opens the side panel at a tab, such as `events` or `editor`. */
export async function openTab(page, id) {
  await openPanel(page);
  await page.locator(`#tab-${id}`).click();
  await loaded(page, id);
}

/** Clicks one of the menu's entries, by its words. */
export async function chooseFromMenu(page, name) {
  await page.locator('[popovertarget=menu]').click();
  await page.locator('#menu').getByRole('button', { name, exact: true }).click();
}

/** Opens a view, such as `lessons` or `lab`, or with `null` goes back to the run. */
export async function openView(page, id) {
  if (id === null) return page.locator('#back').click();
  const tab = page.locator(`#view-buttons [data-view="${id}"]`);
  if (await tab.isHidden()) {
    await page.locator('[popovertarget=menu]').click();
    await page.locator(`#menu [data-view="${id}"]`).click();
  } else if (!(await isTrue(tab, 'aria-current'))) await tab.click();
}

/** The name of each algorithm on offer. */
export async function algorithmsOf(page) {
  await page.locator('#picker').click();
  await page.locator('#algorithms:popover-open').waitFor();
  const names = await page
    .locator('[data-algorithm]')
    .evaluateAll((entries) => entries.map(({ dataset }) => dataset.algorithm));
  await page.keyboard.press('Escape');
  return names;
}

/** Picks an algorithm, by its name in scenarios. */
export async function chooseAlgorithm(page, name) {
  await page.locator('#picker').click();
  await page.locator(`[data-algorithm="${name}"]`).click();
  await page.locator('#picker:not([aria-busy])').waitFor();
}

export async function switchLanguage(page) {
  await page.locator('[popovertarget=menu]').click();
  await page.locator('#language').click();
}

/** Opens the inspector on the whole cluster or pool, and gives it. */
export async function openMore(page) {
  const more = page.locator('#more');
  if (!(await isTrue(more, 'aria-expanded'))) {
    await page.keyboard.press('Escape');
    await more.click();
  }
  await loaded(page, 'inspector');
  return page.locator('#inspector');
}

/** Clicks one of the buttons behind More. */
export async function actOnAll(page, name) {
  await (await openMore(page)).getByRole('button', { name, exact: true }).click();
}
