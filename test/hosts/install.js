// Packs the project once, and installs the tarball into an empty project that every host test then
// uses.
import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT, run } from '../support/process.js';

export function emptyProject() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'carom-user-')));
  writeFileSync(
    join(folder, 'package.json'),
    JSON.stringify({ name: 'user', private: true, type: 'module' }),
  );
  return folder;
}

export default async function setUp({ provide }) {
  const project = emptyProject();
  const tarball = join(
    project,
    (await run('npm', ['pack', '--silent', '--pack-destination', project]))
      .trim()
      .split('\n')
      .at(-1),
  );
  await run('npm', ['install', '--no-audit', '--no-fund', tarball], { cwd: project });
  cpSync(join(ROOT, 'test/hosts/user'), project, { recursive: true });
  cpSync(join(ROOT, 'test'), join(project, 'test'), {
    recursive: true,
    filter: (path) => path !== join(ROOT, 'test/hosts'),
  });
  provide('project', project);
  provide('tarball', tarball);
  return () => rmSync(project, { recursive: true, force: true });
}
