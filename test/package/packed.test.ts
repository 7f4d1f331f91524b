// Everything that is tested on the packed package runs from this one file, so that it is packed and installed once.
import './consumer.ts';
import './bundles.ts';
import '../browser/script-tag.ts';
import '../browser/vite.ts';
import '../browser/playground-tables.ts';
import '../browser/playground-views.ts';
