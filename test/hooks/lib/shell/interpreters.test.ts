import { testVerdicts } from "../../../support/verdict-table.ts";

testVerdicts("Bash", {
  JavaScript: String.raw`
    ask  node -e 'const clean = (d) => fs.rmSync(d, { recursive: true }); ["dist", "notes"].forEach(clean)'
    ask  node -e 'function clean(d) { fs.unlinkSync(d) }; setTimeout(clean, 1, ".env")'
    ask  node -e '[".env"].forEach(fs.unlinkSync)'
    ask  node -e 'require("del").deleteSync(["notes/**"])'
    pass node -e 'const clean = d => fs.rmSync(d, { recursive: true }); clean("dist")'
    pass node -e 'console.log(require("./dist").run("DROP TABLE users"))'
    ask  node -e 'const { execSync: run } = require("child_process"); run("git clean -fd")'
    ask  node -e 'fs.readdirSync(".").filter(f => !f.endsWith(".log")).forEach(f => fs.unlinkSync(f))'
    ask  node -e 'for (const f of fs.readdirSync(".")) { if (f.endsWith(".log")) continue; fs.unlinkSync(f) }'
    pass node -e 'for (const f of fs.readdirSync(".")) if (f.endsWith(".log")) { fs.unlinkSync(f) }'
    pass node -e 'fs.readdirSync(".").filter(f => f.endsWith(".log")).forEach(f => fs.unlinkSync(f))'
    pass node -e 'fs.readdirSync(".").filter((f) => f.endsWith(".log")).forEach((f) => fs.unlinkSync(f))'
    ask  node -e "const { rmSync } = require('node:fs'); rmSync('notes', { recursive: true })"
    ask  node -e "const f = require('fs/promises'); f.rm('.env')"
    ask  node --input-type=module -e "import { rm } from 'fs/promises'; await rm('.env')"
    ask  node -e "['dist', 'notes'].forEach((d) => fs.rmSync(d, { recursive: true }))"
    ask  node -e "for (const f of fs.readdirSync('notes')) fs.unlinkSync(path.join('notes', f))"
    ask  node -e "fs.rmSync(process.env.HOME + '/Documents', { recursive: true })"
    ask  node -e "fs.rmSync(process.argv[1], { recursive: true })" notes
    ask  node -e "fs.rmSync(pick(), { recursive: true })"
    ask  node -e "process.chdir('lib'); fs.writeFileSync('wip.ts', '')"
    ask  node -e "fs.renameSync('README.md', '.env')"
    ask  node -e "child_process.spawnSync('rm', ['wip.ts'], { cwd: 'lib' })"
    ask  node -e "/'/.test(a); fs.unlinkSync('.env')"
    ask  bun -e "await Bun.write('.env', '')"
    ask  echo "fs.unlinkSync('.env')" > /tmp/a.js && node /tmp/a.js
    deny node -e "fs.rmSync(process.cwd(), { recursive: true })"
    pass node -e "['dist', 'coverage'].forEach(d => fs.rmSync(d, { recursive: true }))"
    pass node -e "for (const f of fs.readdirSync('dist')) fs.unlinkSync('dist/' + f)"
    pass node -e "fs.rmSync(process.argv[1], { recursive: true })" dist
    pass node -e "/* fs.unlinkSync('.env') */ console.log('fs.unlinkSync(.env)')"
    pass node -e "/rm/.exec('rm -rf notes'); element.remove('notes')"
    pass node -e "fs.writeFileSync('.env', 'A=1', { flag: 'a' })"
    pass node -e "fs.writeFileSync('lib/wip.ts', fs.readFileSync('lib/wip.ts', 'utf8').trim())"
    pass node -e "fs.writeFileSync('lib/wip.ts', String(require('./lib/wip.ts')))"
    pass node -e "fs.rmSync(path.join(__dirname, '/dist'), { recursive: true })"
    pass node --check -e "fs.unlinkSync('.env')"`,
  Python: String.raw`
    ask  python3 -c "def save(p, text):⏎  open(p, 'w').write(text)⏎save('.env', '')"
    ask  python3 -c "def wipe(p):⏎  os.remove(p)⏎  wipe(pick())⏎wipe('debug.log')"
    ask  python3 -c "list(map(os.remove, ['.env']))"
    ask  python3 -c "exec('os.remove(\".env\")')"
    ask  python3 -c "subprocess.run(args=['git', 'reset', '--hard'])"
    ask  python3 -c "frame.to_csv('notes/todo.txt')"
    pass python3 -c "def clean(d: str) -> None:⏎  shutil.rmtree(d)⏎clean('dist')⏎clean(d='coverage')"
    pass python3 -c "with tempfile.NamedTemporaryFile() as f: os.unlink(f.name)"
    pass python3 -c "os.remove('/tmp/{}.txt'.format(1))"
    ask  python3 -c "for f in os.listdir():⏎  if f.endswith('.log'):⏎    print(f)⏎  else:⏎    os.remove(f)"
    ask  python3 -c "for f in os.listdir():⏎  if f.endswith('.log') and a or b: os.remove(f)"
    ask  python3 -c "for top, _, files in os.walk('notes'):⏎  for f in files: os.remove(os.path.join(top, f))"
    pass python3 -c "for top, _, files in os.walk('dist'):⏎  for f in files: os.remove(os.path.join(top, f))"
    pass python3 -c "for f in os.listdir():⏎  if f.endswith('.log'):⏎    print(f)⏎⏎    os.remove(f)"
    pass python3 -c "[os.remove(f) for f in os.listdir() if f.endswith('.log')]"
    pass python3 -c "fd, name = tempfile.mkstemp(); os.unlink(name)"
    ask  python3 -c "from os import remove as r; r('.env')"
    ask  python3 -c "import shutil as s; s.rmtree(path='notes')"
    ask  python3.12 -Bc "from pathlib import Path; (Path.home() / '.bashrc').write_text('')"
    ask  python3 -c "d = 'notes'; import os; os.remove(f'{d}/todo.txt')"
    ask  python3 -c "import os, glob; [os.remove(f) for f in glob.glob('notes/*')]"
    ask  python3 - <<'PY'⏎import pathlib⏎for p in pathlib.Path('.').rglob('*.md'):⏎    p.unlink()⏎PY
    ask  python3 - <<'PY'⏎with open('.env', mode='w') as f:⏎    f.write('')⏎PY
    ask  python3 -c "open('.env', 'w').write(open('.env').read())"
    ask  python3 -c "import subprocess; subprocess.run('git clean -fd'.split())"
    ask  python3 -c "import redis; redis.Redis().flushall()"
    pass python3 -c "import os, glob; [os.remove(f) for f in glob.glob('*.log')]"
    pass python3 -c "import pathlib; [p.unlink() for p in pathlib.Path('.').rglob('*.pyc')]"
    pass python3 - <<'PY'⏎"""It's os.remove('.env')"""⏎# os.remove('.env')⏎PY
    pass python3 - <<'PY'⏎import tempfile, shutil⏎with tempfile.TemporaryDirectory() as d:⏎    shutil.rmtree(d + '/a')⏎PY
    pass python3 -c "names = ['notes']; names.remove('notes'); 'a'.replace('README.md', '.env')"
    pass python3 -c "import sqlite3; sqlite3.connect(':memory:').execute('DROP TABLE a')"
    pass python3 -c "open('.env', 'a').write('A=1')"
    pass python3 scripts/gen.py -c "os.remove('.env')"`,
  "a name that is a keyword in another language": String.raw`
    pass node -e '${"f({ def }); ".repeat(250)}'
    pass node -e 'const sub = "dist", from = "coverage"; for (const d of [sub, from]) fs.rmSync(d, { recursive: true })'
    pass python3 -c "sub = 'dist'; shutil.rmtree(sub)"
    ask  python3 -c "function = os.remove('.env')"`,
  "other languages": String.raw`
    ask  perl -MFile::Find -e 'find(sub { unlink }, "notes")'
    ask  osascript -e 'do shell script "rm -rf notes"'
    ask  php -r 'array_map("unlink", glob("notes/*"));'
    ask  lua -e 'd = "notes"; os.remove(d .. "/todo.txt")'
    ask  Rscript -e 'd <- "notes"; unlink(d, recursive = TRUE)'
    pass ruby -e 'puts Dir.home; Path'
    ask  perl -e 'unlink qw(debug.log .env)'
    ask  perl -e 'unlink "$ENV{HOME}/.bashrc"'
    ask  perl -e 'open(my $f, ">", ".env")'
    ask  perl -e 'system "rm", "-rf", "notes"'
    ask  perl -e 'qx(rm -rf notes)'
    ask  perl -e 'unlink for glob "notes/*"'
    ask  ruby -e 'Dir["notes/*"].each { |f| File.delete(f) }'
    ask  ruby -e 'FileUtils.rm_rf %w[dist notes]'
    ask  ruby -e 'File.write "#{Dir.home}/.bashrc", ""'
    ask  php -r '$d = "notes"; unlink($d . "/todo.txt");'
    ask  php -r 'shell_exec("rm -rf notes");'
    pass perl -e 'unlink for glob "*.log"'
    pass perl -ne 'print if /unlink ".env"/' README.md
    pass perl -pi.bak -e 's|system "rm -rf notes"||' lib/wip.ts
    pass ruby -e 'Dir.glob("dist/*").each do |f| File.delete(f) end'
    pass php -r 'file_put_contents(".env", "A=1", FILE_APPEND);'`,
});
