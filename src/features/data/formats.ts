import type { UseQueryResult } from '@tanstack/react-query';
import type { FormatRecord } from '#contract/routes/data/data.ts';
import { useRead } from '#src/api/hooks.ts';

export function useFormats(): UseQueryResult<{ results: FormatRecord[] }> {
  return useRead('GET /api/v1/formats', {});
}

export function useFormatLabel(): (name: string | null) => string | null {
  const formats = useFormats().data?.results;
  return (name) => formats?.find((format) => format.name === name)?.label ?? name;
}
