#!/usr/bin/env node
import { enableCompileCache } from 'node:module';

// The program is loaded afterwards, so that later runs skip its compilation.
enableCompileCache();
void import('./program.ts');
