import type { Page } from '@playwright/test';

const CALM_FRAMES = 3;

/**
 * Waits until the page has its title, and no code, reply or animation is still to come.
 * A reply is drawn a moment after it arrives and may ask for more, so the calm has to last.
 */
export async function settled(page: Page): Promise<void> {
  await page.waitForFunction(
    (calm) => {
      const isMoving = document
        .getAnimations()
        .some((each) => each instanceof CSSTransition && each.playState === 'running');
      const isLoading = document.querySelector('[data-loading], [data-fetching]');
      const isCalm = document.querySelector('h1') && !isLoading && !isMoving;
      calm.left = isCalm ? calm.left - 1 : calm.frames;
      return calm.left === 0;
    },
    { frames: CALM_FRAMES, left: CALM_FRAMES },
  );
}

/** Goes to another path as a link does, which is far quicker than loading the app anew. */
export async function visit(page: Page, address: string): Promise<void> {
  await settled(page);
  // The router keeps the old page on screen until the new one is ready.
  const old = await page.locator('h1').elementHandle();
  const isElsewhere = await page.evaluate((to) => {
    const from = location.pathname;
    history.pushState(null, '', to);
    dispatchEvent(new PopStateEvent('popstate'));
    return location.pathname !== from;
  }, address);
  if (isElsewhere) await page.waitForFunction((title) => !title?.isConnected, old);
  await settled(page);
}
