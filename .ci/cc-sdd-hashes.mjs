// Prints src/install/adopt/stock.json: the hashes by which `install --adopt` knows cc-sdd's own text.
//
//   node .ci/cc-sdd-hashes.mjs PATH/TO/node_modules/cc-sdd... > src/install/adopt/stock.json
//
// Each package is run for every host and language. `fingerprint` and `passages` mirror src/install/adopt.

import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const LANGUAGES = ['en', 'ja', 'zh-TW', 'zh', 'es', 'pt', 'de', 'fr', 'ru', 'it', 'ko', 'ar', 'el'];
// The package has templates for these, but refuses to install them.
const WITHDRAWN = ['codex'];
const MEMORY_FILE = /^[A-Z]+\.md$/;

function fingerprint(text) {
  const neutral = text.trimEnd().replaceAll('\r\n', '\n').replace(/[A-Za-z0-9._/-]+\/(specs|steering|settings)/g, '/$1');
  return createHash('sha256').update(neutral).digest('hex').slice(0, 16);
}

// Each code block, and each other line that is not blank.
function passages(text) {
  return text.match(/^```[^]*?^```$|^.*\S.*$/gm).map(fingerprint);
}

function install(cli, ...flags) {
  const folder = mkdtempSync(join(tmpdir(), 'cc-sdd-'));
  execFileSync(process.execPath, [cli, '--yes', ...flags], { cwd: folder, stdio: 'ignore' });
  const names = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
  const files = names.map((name) => [name, readFileSync(join(folder, name), 'utf8')]);
  rmSync(folder, { recursive: true });
  return files;
}

const [versions, skillFiles, files, lines, languages] = [[], new Set(), new Set(), new Set(), {}];
for (const root of process.argv.slice(2)) {
  const cli = resolve(root, 'dist/cli.js');
  versions.push(JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).version);
  for (const agent of readdirSync(join(root, 'templates/agents')).filter((name) => !WITHDRAWN.includes(name))) {
    const memory = LANGUAGES.map((language) => {
      let own = [];
      for (const [name, text] of install(cli, '--agent', agent, '--lang', language)) {
        if (MEMORY_FILE.test(name)) own = passages(text);
        else files.add(fingerprint(text));
        if (name.includes('/skills/')) skillFiles.add(name.split('/skills/')[1]);
      }
      own.forEach((hash) => lines.add(hash));
      return own;
    });
    memory.forEach((own, index) => {
      const telling = own.filter((hash) => !memory.at(index - 1).includes(hash));
      telling.forEach((hash) => (languages[hash] = LANGUAGES[index]));
    });
    for (const [name, text] of install(cli, '--agent', agent, '--lang', 'en', '--kiro-dir', 'docs/specs')) {
      const isKnown = MEMORY_FILE.test(name) ? passages(text).every((hash) => lines.has(hash)) : files.has(fingerprint(text));
      if (!isKnown) throw new Error(`${agent}: the hash of ${name} depends on the Kiro folder`);
    }
  }
}

const sorted = (set) => [...set].sort();
const stock = { cc_sdd: versions, skill_files: sorted(skillFiles), files: sorted(files), passages: sorted(lines), languages };
console.log(JSON.stringify(stock, null, 1));
