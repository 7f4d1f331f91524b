// Runs a query on one table, in SQLite or in a temporary PostgreSQL server.
import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, globSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

const INITDB_PATH = globSync('/usr/lib/postgresql/*/bin/initdb').sort().at(-1);
export const skipsPostgres = !INITDB_PATH && process.env.CI !== 'true';

const quoteIdentifier = (name) => `"${name.replaceAll('"', '""')}"`;
const quoteValue = (value) => (value === null ? 'NULL' : `'${String(value).replaceAll("'", "''")}'`);

function writeCreateTable({ name = 'data', columns }) {
  const definitions = columns.map(([column, type]) => `${quoteIdentifier(column)} ${type}`);
  return `CREATE TABLE ${quoteIdentifier(name)} (${definitions.join(', ')});`;
}

/** `table` is { name, columns: [[name, type]], rows: [[value]] }. */
export function querySqlite(table, query) {
  const database = new DatabaseSync(':memory:', { enableDoubleQuotedStringLiterals: true });
  try {
    database.exec(writeCreateTable(table));
    const placeholders = table.columns.map(() => '?').join(', ');
    const insert = database.prepare(`INSERT INTO ${quoteIdentifier(table.name ?? 'data')} VALUES (${placeholders})`);
    for (const row of table.rows) insert.run(...row);
    return Array.from(database.prepare(query).all(), (row) => ({ ...row }));
  } finally {
    database.close();
  }
}

async function findFreePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** PostgreSQL does not run as root. */
function getServerAccount() {
  if (process.getuid() !== 0) return {};
  const getId = (flag) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: getId('-u'), gid: getId('-g') };
}

export async function startPostgres() {
  if (!INITDB_PATH) throw new Error('PostgreSQL is required when CI=true. Install the postgresql package.');
  const directory = mkdtempSync(join(tmpdir(), 'yayla-postgres-'));
  const dataDirectory = join(directory, 'data');
  const account = getServerAccount();
  if (account.uid) chownSync(directory, account.uid, account.gid);
  const port = await findFreePort();
  const password = crypto.randomUUID();

  function runProgram(program, args, input?) {
    // The environment omits the caller's PG* variables, which could name another server.
    const env = { PGPASSWORD: password, PGCLIENTENCODING: 'UTF8' };
    const options = { ...account, cwd: directory, env, input, encoding: 'utf8', maxBuffer: 2 ** 28 };
    const { status, stdout, stderr, error } = spawnSync(join(dirname(INITDB_PATH), program), args, options);
    if (status !== 0) throw new Error(`${program} failed: ${stderr || error}`);
    return stdout;
  }

  try {
    const passwordPath = join(directory, 'password');
    writeFileSync(passwordPath, password);
    // An ICU collation, as in most installations, orders text differently from SQLite.
    const locale = ['--encoding=UTF8', '--locale=C.UTF-8', '--locale-provider=icu', '--icu-locale=en-US'];
    const authentication = ['--username=yayla', '--auth=password', `--pwfile=${passwordPath}`];
    runProgram('initdb', ['-D', dataDirectory, '--no-sync', ...locale, ...authentication]);
    // JIT compilation of a CASE with hundreds of branches takes far longer than the query.
    const serverFlags = `-h 127.0.0.1 -p ${port} -k '' -F -c jit=off`;
    runProgram('pg_ctl', ['start', '-w', '-D', dataDirectory, '-l', join(directory, 'log'), '-o', serverFlags]);
  } catch (error) {
    rmSync(directory, { recursive: true });
    throw error;
  }

  return {
    /** As `querySqlite`. `sessionSettings` are SET statements that precede the query. */
    query(table, query, sessionSettings = '') {
      // PostgreSQL does not store rows in the order of insertion.
      const columns = [...table.columns, ['row_index', 'INTEGER']];
      const values = table.rows.map((row, index) => `(${[...row, index].map(quoteValue).join(', ')})`);
      const script = [
        `BEGIN; SET TimeZone = 'UTC'; ${writeCreateTable({ ...table, columns })}`,
        `INSERT INTO ${quoteIdentifier(table.name ?? 'data')} VALUES ${values.join(', ')};`,
        sessionSettings,
        `CREATE TABLE result AS ${query}`,
        'SELECT json_agg(result ORDER BY row_index) FROM result; ROLLBACK;',
      ];
      const connection = ['-h', '127.0.0.1', '-p', String(port), '-U', 'yayla', '-d', 'postgres'];
      return JSON.parse(runProgram('psql', [...connection, '-XAtq', '-v', 'ON_ERROR_STOP=1'], script.join('\n')));
    },
    stop() {
      runProgram('pg_ctl', ['stop', '-w', '-D', dataDirectory, '-m', 'immediate']);
      rmSync(directory, { recursive: true });
    },
  };
}
