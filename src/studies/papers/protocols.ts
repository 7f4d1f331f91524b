import { createEmaProtocol } from './ema.ts';
import { createKmicaProtocol } from './kmica.ts';
import { createLagaProtocol } from './laga.ts';
import type { PaperName, Protocol } from './paper.ts';
import { createQashqaiProtocol } from './qashqai.ts';

export const PROTOCOLS: Readonly<Record<PaperName, (quick: boolean) => Protocol>> = {
  qashqai: createQashqaiProtocol,
  kmica: createKmicaProtocol,
  ema: createEmaProtocol,
  laga: createLagaProtocol,
};
