import type { Config } from 'tailwindcss';

/** Colours are named by role. Their values, light and dark, are in src/ui/tokens.css. */
const ROLES = [
  ['surface', 'surface-raised', 'surface-sunken', 'surface-hover', 'overlay'],
  ['border', 'border-strong', 'control', 'text', 'muted'],
  ['accent', 'accent-solid', 'accent-soft', 'on-solid', 'focus'],
  ['danger', 'danger-solid', 'warning', 'success'],
  ['severity-critical', 'severity-high', 'severity-medium', 'severity-low'],
  ['verdict-malicious', 'verdict-suspicious', 'verdict-good', 'verdict-unknown'],
  ['chart-1', 'chart-2', 'chart-3', 'chart-4', 'chart-5', 'chart-6'],
].flat();

export default {
  content: ['index.html', 'src/**/*.{ts,tsx}'],
  theme: {
    colors: Object.fromEntries(ROLES.map((role) => [role, `var(--${role})`])),
    fontFamily: {
      sans: ['Inter Variable', 'system-ui', 'sans-serif'],
      mono: ['JetBrains Mono Variable', 'ui-monospace', 'monospace'],
    },
    fontSize: {
      xs: ['0.75rem', '1rem'],
      sm: ['0.8125rem', '1.25rem'],
      base: ['0.875rem', '1.25rem'],
      lg: ['1rem', '1.5rem'],
      xl: ['1.5rem', '2rem'],
    },
    boxShadow: { overlay: '0 8px 28px -6px var(--shadow), 0 2px 6px -2px var(--shadow)' },
  },
} satisfies Config;
