// Version-1 checkpoints store a digest of this file, so it must not change.
const center = Number(require('node:fs').readFileSync(process.argv[2], 'utf8'));
require('node:readline')
  .createInterface({ input: process.stdin })
  .on('line', (line) => {
    const { y, x } = JSON.parse(line);
    console.log(JSON.stringify({ cost: (x - center) ** 2 + y * y, equalities: [x - y] }));
  });
