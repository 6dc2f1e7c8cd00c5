export async function remembered<Value>(
  cache: Map<string, Value>,
  key: string,
  compute: () => Promise<Value>,
): Promise<Value> {
  if (!cache.has(key)) cache.set(key, await compute());
  return cache.get(key) as Value;
}
