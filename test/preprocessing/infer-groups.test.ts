import { createHash } from 'node:crypto';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { prepareDataset } from '../../src/preprocessing/dataset.ts';
import { groupDuplicateRows } from '../../src/preprocessing/duplicate-rows.ts';
import { inspectTable } from '../../src/preprocessing/inspect.ts';
import { toTable } from '../../src/tables/read-table.ts';
import { learnRules } from '../../src/tasks/rules/learn-rules.ts';
import { selectFeatures } from '../../src/tasks/selection/select-features.ts';
import { holdOut, makeFolds } from '../../src/validation/folds.ts';
import { generateRows, toYesNo } from '../tasks/selection/synthetic-rows.ts';

const FORMATS = {
  integer: (entity) => 100 + entity,
  sparse: (entity) => 100_003 + ((entity * 48_271) % 899_981),
  code: (entity) => `P-${entity}`,
  word: (entity) => `${'bcdfghjklm'[entity % 10]}a${'nprstvwxyz'[Math.floor(entity / 10) % 10]}o`,
  uuid: (entity) =>
    createHash('sha256')
      .update(String(entity))
      .digest('hex')
      .replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5'),
};

/** Shuffled visits. An entity's features vary little and say nothing about its label. `entities` is the ground truth. */
function createVisits({
  name = 'patient_id',
  format = 'integer',
  entityCount = 100,
  getVisitCount = (_entity) => 5,
  getExtraColumns = (_entity, _visit, _random) => ({}),
  isRegression = false,
  noise = 0.05,
  seed = 1,
} = {}) {
  const createEntity = (centers, random, entity) => {
    const y = isRegression ? random.normal() : toYesNo(entity % 2);
    const visits = Array.from({ length: getVisitCount(entity) }, (_, visit) => {
      const features = Object.entries(centers).map(([key, center]) => [key, center + noise * random.normal()]);
      const identifier = { [name]: FORMATS[format](entity) };
      const row = { ...Object.fromEntries(features), ...identifier, ...getExtraColumns(entity, visit, random), y };
      return { entity, row, sortKey: random.normal() };
    });
    return { visits };
  };
  const visits = generateRows(entityCount, 6, createEntity, seed)
    .flatMap((each) => each.visits)
    .sort((a, b) => a.sortKey - b.sortKey);
  return { rows: visits.map(({ row }) => row), entities: visits.map(({ entity }) => entity) };
}

const prepareRows = async (rows, settings = {}) => prepareDataset(await toTable(rows), settings);
const getFeatureNames = ({ features }) => features.map(({ name }) => name);

function countLeakedRows({ train, test }, entities) {
  const trained = new Set([...train].map((row) => entities[row]));
  return [...test].filter((row) => trained.has(entities[row])).length;
}

async function expectGrouping({ rows, entities }, name, settings = {}) {
  const dataset = await prepareRows(rows, settings);
  expect(dataset.inferredGroupColumn).toBe(name);
  expect(getFeatureNames(dataset)).not.toContain(name);
  for (const fold of [...makeFolds(dataset), holdOut(dataset)]) expect(countLeakedRows(fold, entities)).toBe(0);
  return dataset;
}

describe.each(Object.keys(FORMATS))('a repeated %s identifier groups the folds', (format) => {
  describe.each(['patient_id', 'subject', 'Customer', 'MRN', 'id', 'k7'])('named %s', (name) => {
    test.each([
      ['equal visit counts', {}],
      ['noisy visits and a numeric target', { noise: 0.4, isRegression: true }],
      ['many singletons', { getVisitCount: (entity) => (entity % 4 ? 1 : 2 + (entity % 7)) }],
      ['few subjects', { entityCount: 10, getVisitCount: () => 60 }],
    ])('with %s', async (_, options) => {
      await expectGrouping(createVisits({ name, format, ...options }), name);
    });
  });
});

test('few anonymous subjects are found when their identifiers are in class order', async () => {
  const { rows, entities } = createVisits({ name: 'k7', entityCount: 12, getVisitCount: () => 40 });
  await expectGrouping({ rows: rows.map((row) => ({ ...row, y: toYesNo(row.k7 < 106) })), entities }, 'k7');
});

test("an entity's integer attribute stays a feature", async () => {
  const getExtraColumns = (entity) => ({ k8: 20 + (((entity * entity * 31 + entity * 7) % 101) % 45) });
  expect(getFeatureNames(await expectGrouping(createVisits({ name: 'k7', getExtraColumns }), 'k7'))).toContain('k8');
});

test.each([3, 4])('%i subjects can be validated, although a fold may train on one class', async (entityCount) => {
  const { rows } = createVisits({ entityCount, getVisitCount: () => 80 });
  for (const model of ['knn', 'mlp', 'linear'])
    expect((await selectFeatures(rows, { model, evaluations: 5 })).validation.foldScores).toHaveLength(entityCount);
  expect((await learnRules(rows)).validation.confusion.flat().reduce((a, b) => a + b)).toBe(80 * entityCount);
});

test('a category with one dominant value is not an identifier', async () => {
  const { rows } = createVisits({
    name: 'k7',
    format: 'word',
    entityCount: 9,
    getVisitCount: (entity) => (entity ? 4 : 500),
  });
  expect((await prepareRows(rows)).groups).toBeUndefined();
});

test('an ignored identifier groups the folds, and group: false disables grouping', async () => {
  const visits = createVisits();
  const { notes } = await expectGrouping(visits, 'patient_id', { ignore: 'patient_id' });
  expect(notes.join()).toMatch(/"patient_id" is an identifier that repeats \(100 groups in 500 rows\).*group: false/);
  expect((await prepareRows(visits.rows, { group: false })).groups).toBeUndefined();
  expect((await prepareRows(visits.rows, { task: 'clustering' })).groups).toBeUndefined();
});

test('inspectTable notes the grouping unless group is false', async () => {
  const { rows } = createVisits();
  expect((await inspectTable(rows)).notes.join()).toMatch(/identifier that repeats/);
  expect((await inspectTable(rows, { group: false })).notes.join()).not.toMatch(/identifier that repeats/);
});

test('keep makes a column a feature, which groups the folds only under an entity name', async () => {
  const patients = await prepareRows(createVisits().rows, { keep: 'patient_id' });
  expect([patients.inferredGroupColumn, getFeatureNames(patients).at(-1)]).toEqual(['patient_id', 'patient_id']);
  expect((await prepareRows(createVisits({ name: 'store_id' }).rows, { keep: 'store_id' })).groups).toBeUndefined();
});

test.each([
  [null, 5],
  [0, 2],
])('rows whose identifier is %s join the group of their nearest row', async (placeholder, period) => {
  const isMissing = (visit) => (placeholder === null ? visit === 0 : visit % period === 0);
  const getExtraColumns = (entity, visit) => ({ patient_id: isMissing(visit) ? placeholder : 100 + entity });
  const dataset = await expectGrouping(createVisits({ getExtraColumns }), 'patient_id', { missing: 'drop' });
  expect(dataset.rowCount).toBe(500);
});

describe.each(['patient_id', 'k7'])('with visits within %s, the patient is the group', (name) => {
  test.each([
    ['unique', (entity, visit) => 1000 + 10 * entity + visit],
    ['shared by two rows', (entity, visit) => `V${entity}_${visit >> 1}`],
    ['a counter', (_, visit) => visit],
  ])('when visit_id is %s', async (_, getVisitId) => {
    const getExtraColumns = (entity, visit) => ({ visit_id: getVisitId(entity, visit) });
    await expectGrouping(createVisits({ name, getExtraColumns }), name);
  });
});

test('duplicate rows with different identifiers are in one group', async () => {
  const { rows } = createVisits();
  const copies = rows.map((row) => ({ ...row, patient_id: row.patient_id + 1000 }));
  const { groups } = groupDuplicateRows(await prepareRows([...rows, ...copies]));
  expect(groups.slice(500)).toEqual(groups.slice(0, 500));
  expect(new Set(groups).size).toBe(100);
});

test('categories, counts and measurements that repeat stay features', async () => {
  const createRow = ({ c0, c1, c2 }, _, index) => {
    const [age, zip, level] = [Math.round(50 + 15 * c0), 10_000 + 37 * (index % 80), Math.round(40 + 10 * c1)];
    return {
      age,
      zip,
      latitude: Math.sin(zip),
      longitude: Math.cos(7 * zip),
      year: 1990 + (index % 31),
      product_type: `T${index % 29}`,
      store_id: index % 7,
      customer: ['new', 'returning', 'lapsed'][index % 3],
      subject: ['maths', 'art', 'music', 'history', 'physics', 'latin'][index % 6],
      k1: level,
      k2: level ** 2,
      k3: Math.sqrt(level),
      k4: `R${index % 41}`,
      y: toYesNo(age + 10 * c2 > 50),
    };
  };
  const rows = generateRows(800, 3, createRow);
  expect(await prepareRows(rows)).toEqual(await prepareRows(rows, { group: false }));
});

test('ordinal scales that all follow the class are not identifiers', async () => {
  const createRow = (noise, _, index) => {
    const isPositive = index % 3 === 0;
    const toGrade = (value) => Math.max(1, Math.min(10, Math.round(isPositive ? 7 + 2 * value : 2 + 0.7 * value)));
    return {
      ...Object.fromEntries(Object.entries(noise).map(([key, value]) => [key, toGrade(value)])),
      y: toYesNo(isPositive),
    };
  };
  for (let seed = 1; seed <= 10; seed++)
    expect((await prepareRows(generateRows(700, 9, createRow, seed))).groups).toBeUndefined();
});

test('independent rows are never grouped', async () => {
  const sizes = [fc.integer({ min: 20, max: 400 }), fc.integer({ min: 3, max: 150 }), fc.nat()] as const;
  const property = fc.asyncProperty(...sizes, async (rowCount, valueCount, seed) => {
    const createRow = ({ c0, c1 }, _, index) => ({
      k1: Math.round(valueCount * (1 + c0 / 5)),
      k2: `R${index % Math.min(valueCount, rowCount >> 1)}`,
      y: toYesNo(c0 + c1 > 0),
    });
    expect((await prepareRows(generateRows(rowCount, 3, createRow, seed))).groups).toBeUndefined();
  });
  await fc.assert(property, { seed: 1 });
});

test('in time order, every fold tests later rows of other groups', async () => {
  const cells = fc.array(fc.tuple(fc.nat(6), fc.nat(9)), { minLength: 2, maxLength: 60 });
  const property = fc.asyncProperty(cells, async (pairs) => {
    const [groups, order] = [Int32Array.from(pairs, ([group]) => group), Float64Array.from(pairs, ([, time]) => time)];
    fc.pre(new Set(groups).size > 1 && new Set(order).size > 1);
    const dataset = { task: 'regression', rowCount: pairs.length, targets: [], classes: [], groups, order } as const;
    const folds = makeFolds(dataset);
    expect(folds.length).toBeGreaterThan(0);
    for (const fold of [...folds, holdOut(dataset)]) {
      const [trainTimes, testTimes] = [fold.train, fold.test].map((rows) => [...rows].map((row) => order[row]));
      expect(Math.min(trainTimes.length, testTimes.length)).toBeGreaterThan(0);
      expect(Math.max(...trainTimes)).toBeLessThan(Math.min(...testTimes));
      expect(countLeakedRows(fold, groups)).toBe(0);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

describe.each([
  ['no order', undefined],
  ['a panel', (_, visit) => visit],
  ['staggered enrollment', (entity, visit) => entity + 9 * visit],
])('labels that are unrelated to the features, with %s', (_, getTime) => {
  const { rows, entities } = createVisits({
    getExtraColumns: (entity, visit) => (getTime ? { time: getTime(entity, visit) } : {}),
  });
  const settings = { orderBy: getTime && 'time', seed: 1 };

  test.each([selectFeatures, learnRules])('score at chance in %o', async (learn) => {
    // Three standard errors of an accuracy over 100 entities.
    expect(Math.abs((await learn(rows, settings)).validation.score - 0.5)).toBeLessThan(0.15);
  });

  test('leak in no inner or outer fold', async () => {
    const leakCounts = [];
    await selectFeatures(rows, {
      ...settings,
      evaluations: 2,
      score: (fold) => leakCounts.push(countLeakedRows(fold, entities)),
    });
    expect(leakCounts.length).toBeGreaterThan(20);
    expect(new Set(leakCounts)).toEqual(new Set([0]));
  });
});

test('a numeric target that is unrelated to the features is predictable only without grouping', async () => {
  const { rows } = createVisits({ isRegression: true });
  const getScore = async (group) =>
    (await selectFeatures(rows, { model: 'knn', metric: 'r2', group })).validation.score;
  expect(await getScore(undefined)).toBeLessThan(0.1);
  expect(await getScore(false)).toBeGreaterThan(0.6);
});
