// Zod probes for eval unless told not to, and the content security policy reports the attempt.
// This is where it looks for its settings; `z.config` would put all of Zod in the first load.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });
