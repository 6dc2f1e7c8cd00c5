import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

// The server checks Origin against Host, so the proxy passes both on as they are.
const server = { target: 'http://127.0.0.1:8420', changeOrigin: false };

export default defineConfig({
  plugins: [react(), tailwindcss()],
  server: { port: 5173, strictPort: true, proxy: { '^/(api|taxii2|pt|v0|v1|v2)/': server } },
  build: {
    outDir: 'dist/dashboard',
    // The content security policy admits no data URLs.
    assetsInlineLimit: 0,
    // React alone is most of the default. What counts is the first load, which a test weighs.
    chunkSizeWarningLimit: 700,
    // Each icon that two pages share would otherwise be a request of its own.
    rolldownOptions: {
      output: {
        codeSplitting: {
          groups: [
            { name: 'shell', tags: ['$initial'] },
            { name: 'icons', test: /lucide-react/ },
          ],
        },
      },
    },
    // The first browsers with light-dark(), on which the tokens are built.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
  },
});
