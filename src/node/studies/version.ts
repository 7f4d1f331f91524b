import manifest from 'yayla/package.json' with { type: 'json' };

export const YAYLA_VERSION: string = manifest.version;
