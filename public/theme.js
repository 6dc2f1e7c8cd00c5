// Runs before the first paint, so that the page never flashes in the wrong theme.
{
  const system = matchMedia('(prefers-color-scheme: dark)');

  const chosenTheme = () => {
    try {
      return localStorage.getItem('spoor.theme');
    } catch {
      return null;
    }
  };

  const apply = () => {
    const chosen = chosenTheme();
    const dark = chosen === 'dark' || (chosen !== 'light' && system.matches);
    document.documentElement.dataset.theme = dark ? 'dark' : 'light';
  };

  apply();
  system.addEventListener('change', apply);
  addEventListener('storage', apply);
}
