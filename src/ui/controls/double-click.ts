const CONTROLS = 'button, a, [role^=menuitem]';

/**
 * A click that removes a row moves the next row's button under the pointer, where the second half
 * of a double click would press it. This drops any repeated click that lands on another control.
 */
export function ignoreStrayDoubleClicks(): void {
  let firstClicked: Element | null = null;

  function onClick(event: MouseEvent): void {
    const control = event.target instanceof Element ? event.target.closest(CONTROLS) : null;
    // `detail` counts the clicks made in quick succession at one spot.
    if (event.detail <= 1) firstClicked = control;
    if (!control || control === firstClicked) return;
    event.preventDefault();
    event.stopPropagation();
  }
  document.addEventListener('click', onClick, { capture: true });
}
