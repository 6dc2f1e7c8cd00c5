import { defineConfig } from 'vite';

// Every chunk lands beside the entries, so that `import.meta.url` finds the workers from any.
export default defineConfig({
  publicDir: false,
  // As hundreds of small files, these two took a third of every start.
  ssr: { noExternal: ['kysely', 'zod'] },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist/server',
    rolldownOptions: {
      input: [
        'server/cli/main.ts',
        'server/workers/pool-worker.ts',
        'server/workers/job-worker.ts',
        'server/store/ingest/parse-worker.ts',
      ],
      output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
    },
  },
});
