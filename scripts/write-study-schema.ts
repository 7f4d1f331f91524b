import { writeFileSync } from 'node:fs';
import { createStudyJsonSchema } from '../src/studies/description.ts';

writeFileSync('study.schema.json', JSON.stringify(createStudyJsonSchema()));
