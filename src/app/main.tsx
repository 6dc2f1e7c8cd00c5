import './no-eval.ts';
import '#src/ui/styles.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { Tooltip } from 'radix-ui';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { RouterProvider } from 'react-router/dom';
import { FeaturesContext } from '#src/entity/feature.ts';
import { ignoreStrayDoubleClicks } from '#src/ui/controls/double-click.ts';
import { Toasts } from '#src/ui/overlays/toasts.tsx';
import { features } from './features.ts';
import { queryClient } from './query-client.ts';
import { router } from './router.tsx';

ignoreStrayDoubleClicks();

createRoot(document.getElementById('root') ?? document.body).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <FeaturesContext value={features}>
        <Tooltip.Provider delayDuration={300}>
          <RouterProvider router={router} />
          <section id="overlays" aria-label="Menus" />
          <Toasts />
        </Tooltip.Provider>
      </FeaturesContext>
    </QueryClientProvider>
  </StrictMode>,
);
