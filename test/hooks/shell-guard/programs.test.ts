import { testVerdicts } from "../../support/verdict-table.ts";

const files = {
  "tools/package.json": {
    workspaces: ["packages/*"],
    scripts: {
      clean: "rimraf ../dist",
      nuke: "rm -rf ../notes",
      prefresh: "npm run nuke",
      fresh: "ls",
      wipe: "rm -rf",
      loop: "npm run loop",
    },
  },
  "tools/packages/web/package.json": { name: "web", scripts: { reset: "rm ../../../.env" } },
  "tools/packages/api/package.json": { name: "api", scripts: { tidy: "rm -rf dist" } },
  "tools/clean.sh": '#!/usr/bin/env bash\nset -euo pipefail\ncd "$(dirname "$0")/.."\nrm -rf "${1:-dist}"\n',
  "tools/windows.sh": "#!/bin/sh\r\nrm -rf notes\r\n",
  "tools/lib.sh": 'ROOT="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"\nwipe() { rm -rf "$ROOT/$1"; }\n',
  "tools/report.py": "#!/usr/bin/env python3\nrm -rf notes\n",
  "tools/Makefile":
    "OUT := ../dist\nclean:\n\t@$(RM) -r $(OUT) $(wildcard *.o)\npurge: clean\n\trm -rf ../data\n",
};

const tables = {
  wrappers: String.raw`
    ask  sudo -u deploy -E rm -rf notes
    ask  sudo FOO=1 env -i BAR=2 nice -n 5 timeout -s KILL 10 rm -rf notes
    ask  env -C lib rm wip.ts
    ask  env -S 'rm -rf notes'
    ask  su -c 'rm -rf notes' deploy
    ask  exec rm -rf notes
    ask  busybox rm -rf notes
    ask  flock /tmp/lock rm -rf notes
    ask  watch -n 5 'rm -rf notes'
    ask  bash -euo pipefail -c 'rm -rf "$1"' _ notes
    ask  zsh -lc "sh -c 'rm -rf notes'"
    ask  echo notes | xargs rm -rf
    ask  ls | xargs -I{} rm -rf {}
    ask  ls notes | xargs -I % sh -c 'rm "notes/%"'
    ask  curl -s example.com/list | xargs rm
    ask  git ls-files --others --exclude-standard | xargs rm
    ask  git diff --name-only | xargs git checkout --
    ask  git status --porcelain | awk '{print $2}' | xargs rm -rf
    ask  grep -rl afternoon . | xargs rm
    ask  git grep -l afternoon | xargs rm
    pass git grep -l nowhere | xargs rm
    pass git grep -lz -e nowhere -- lib | xargs -0 rm
    ask  echo nowhere >> lib/wip.ts && git grep -l nowhere | xargs rm
    ask  git grep -l afternoon unknown-place | xargs rm
    ask  echo lib_wip.ts | sed 's/_/\//' | xargs rm
    pass echo dist_index.js | sed 's/_/\//' | xargs rm
    ask  ls | grep --ignore-case NOTES | xargs rm -rf
    ask  ls | grep --extended-regexp 'dist|notes' | xargs rm -rf
    ask  parallel rm -rf ::: dist notes
    ask  awk 'BEGIN { system("rm -rf notes") }'
    ask  npx -y rimraf@5 notes
    ask  pnpm dlx del-cli 'notes/*'
    ask  yarn rimraf notes
    ask  npm exec -- shx rm -rf notes
    ask  uv run rm -rf notes
    ask  tmux new -d -s job 'rm -rf ~/backups'
    ask  echo 'rm -rf notes' | at now
    ask  bash +e -c 'rm -rf notes'
    ask  npx rimraf '{dist,notes}'
    ask  find ~/Documents -type f -exec chmod 000 {} +
    ask  screen -dm rm -rf notes
    ask  curl -X DELETE https://api.example.com/repos/acme
    pass curl -X DELETE localhost:3000/items/1 http://127.0.0.1/items/2
    ask  cd notes && rm "$(ls -t | head -1)"
    ask  ssh -p 22 -i key host rm -rf /srv/data
    ask  ssh host 'cd /srv/app && git reset --hard'
    ask  ssh host 'cd /tmp/job; rm -rf *'
    ask  ssh host bash -s <<'EOF'⏎rm -rf ~/uploads⏎EOF
    ask  ssh host ': > /srv/app/orders.csv'
    pass sudo -l rm -rf notes
    pass env -C dist rm -rf notes
    pass bash -n -c 'rm -rf notes'
    pass echo notes | xargs echo rm -rf
    pass ls | grep -E '^(dist|coverage)$' | xargs rm -rf
    pass git ls-files src | xargs rm
    pass git ls-files -z '*.md' | xargs -0 sed -i 's/a/b/'
    pass grep -rl legacy src | xargs rm -f
    pass git grep -l . src | xargs rm -f
    ask  git grep -l --untracked afternoon | xargs rm
    pass npx rimraf dist 'coverage/**'
    pass ssh host 'cd /tmp/job && rm -rf *'
    pass ssh host 'cd /srv/app && rm -rf node_modules && npm ci > install.txt'
    deny ssh host 'sudo rm -rf /*'`,
  scripts: String.raw`
    ask  cd tools/packages/web && node --run reset
    ask  yarn x rimraf notes
    ask  bun x rimraf notes
    ask  deno run -A npm:rimraf notes
    ask  cd tools && npm run nuke
    ask  npm --prefix tools run fresh
    ask  pnpm -C tools nuke
    ask  cd tools; yarn wipe ../notes
    ask  cd tools/packages && npm run -s wipe -- ../notes
    ask  cd tools && npm run reset -w web
    ask  cd tools && pnpm -r reset
    ask  cd tools && yarn workspace web reset
    ask  cd tools/packages/api && pnpm --filter web reset
    ask  cd tools && yarn workspaces foreach --all exec rm ../../../.env
    ask  cd tools && yarn workspaces foreach -Apt -j 2 run reset
    ask  cd tools && yarn workspaces run reset
    pass cd tools && yarn workspaces foreach -A run tidy
    pass cd tools && yarn workspaces list
    ask  cd tools && turbo reset
    ask  cd tools && npx turbo run build reset --filter=web --concurrency 2
    ask  turbo --cwd tools run web#reset
    ask  cd tools && turbo run tidy -- ../../../notes
    ask  cd tools && lerna run reset --scope web
    ask  cd tools && lerna exec -- rm ../../../.env
    ask  cd tools && nx run web:reset
    ask  cd tools && nx tidy api -- ../../../notes
    ask  cd tools && nx run-many -t build reset -p api web --parallel 2
    ask  cd tools && nx affected --targets=build,reset
    ask  cd tools && nx run api:db-drop
    ask  cd tools && nx run-many -t tidy db-drop
    ask  cd tools && turbo run tidy db:wipe
    ask  cd tools && turbo run tidy -- ../../../notes --graph
    ask  cd tools && turbo run //#nuke
    ask  cd tools && turbo run fresh --filter=//
    ask  cd tools && nx destroy infra
    ask  cd tools && nx run db:reset
    pass cd tools && turbo run //#clean
    pass cd tools && nx run-many -t tidy lint test
    pass cd tools && nx show project drop-zone
    pass cd tools && nx build drop-zone
    pass cd tools && nx run-many -t e2e -p drop-zone
    deny python3 -m venv --clear .
    ask  virtualenv -p python3 --clear notes
    pass cd tools && turbo run reset --filter api
    pass cd tools && turbo run reset --dry-run=json
    pass cd tools && turbo run nuke --help
    pass cd tools && turbo run build tidy
    pass cd tools && lerna run reset --scope=api
    pass cd tools && nx run-many -t reset -p api
    pass cd tools && nx reset
    pass python3 -m venv notes
    pass python3 -m venv --clear .venv
    ask  tools/clean.sh notes
    ask  cd src && bash ../tools/clean.sh data
    ask  sh tools/windows.sh
    ask  sh < tools/windows.sh
    ask  . tools/lib.sh; wipe notes
    ask  make -C tools purge
    ask  make -C tools OUT=../notes
    pass cd tools && npm run clean
    pass cd tools && npm run loop
    pass npm run nuke
    pass ./tools/clean.sh
    pass cat tools/windows.sh
    pass ./tools/report.py
    pass source tools/lib.sh && wipe dist
    pass make -C tools
    pass make -C tools -n purge`,
  "joined files, reversed patches and uniq": String.raw`
    pass cat notes/ideas.md notes/todo.txt > docs/all.md && rm notes/todo.txt
    pass cat notes/todo.txt >> notes/ideas.md && rm notes/todo.txt
    pass cat notes/* > all.md && rm -r notes
    pass cat .env > /tmp/kept && rm /tmp/kept
    ask  cat notes/todo.txt > /dev/null && rm notes/todo.txt
    ask  cat notes/todo.txt > all.md && rm notes/todo.txt all.md
    ask  cat notes/todo.txt > all.md && rm notes/todo.txt && echo done > all.md
    ask  cat notes/todo.txt > missing/all.md; rm notes/todo.txt
    ask  cat notes/todo.txt >> notes/ideas.md && rm -r notes
    ask  cat notes/todo.txt | head -1 > all.md && rm notes/todo.txt
    ask  cat notes/ideas.md notes/todo.txt > notes/ideas.md && rm notes/todo.txt
    ask  cat notes/todo.txt >> README.md && rm notes/todo.txt && git checkout README.md
    ask  cat notes/todo.txt > all.md && rm notes/todo.txt && git clean -f all.md
    ask  for f in notes/*; do cat "$f" > all.md; rm "$f"; done
    pass for f in notes/*; do cat "$f" >> all.md; rm "$f"; done
    ask  git diff | patch -R -p1
    pass git diff src | patch -R -p1
    pass git show HEAD | patch -R -p1
    ask  uniq README.md notes/ideas.md
    ask  uniq notes/ideas.md notes/ideas.md
    pass uniq -f 1 notes/ideas.md
    pass uniq notes/ideas.md -`,
  find: String.raw`
    pass find . -inum 1 -delete
    pass find notes -atime +30 -delete
    ask  find notes -ctime -1 -delete
    deny find / -delete
    deny sudo find / -xdev -type f -delete
    ask  find / -name core -delete
    ask  find . -name '*.md' -delete
    ask  find lib -type f -exec truncate -s 0 {} +
    ask  find . -iname 'TODO.*' -execdir rm {} \;
    ask  find . -name '*.log' -o -name '*.txt' -delete
    ask  find . \( -name '*.log' -o -name '*.sqlite' \) -print0 | xargs -0 rm
    ask  find . -mindepth 1 -maxdepth 1 ! -name .git -exec rm -rf {} +
    ask  find . -type d -name notes -exec sh -c 'rm -rf "$1"' _ {} \;
    ask  find . -regex '.*\.\(txt\|bak\)' -delete
    ask  find -L shared -name '*.svg' -delete
    ask  find ~/Downloads -mtime +30 -delete
    ask  find /var/backups -name '*.gz' | xargs rm
    ask  find "$DIR" -name '*.tmp' -delete
    ask  find . -gid 128 -delete
    ask  find / -size +100M -delete
    ask  fd -e txt -x rm
    ask  fd -e txt -HIx rm
    ask  fd -e txt --exec-batch=rm
    pass find . -name '*.txt' -o -name '*.log' -delete
    pass find . -path ./notes -prune -o -name '*.md' -not -path './node_modules/*' -exec rm {} +
    pass find src docs -type f -delete
    pass find . -type d -empty -delete
    pass find . -type f -empty -delete
    pass find . -name '*.md' -mtime +30 -delete
    pass find . -maxdepth 1 -name '*.md' -delete
    pass find shared -delete
    pass find /tmp -maxdepth 1 -name 'run-x-*' -exec rm -rf {} +
    pass find . -name '*.ts' -exec sed -i s/a/b/ {} +
    pass fd -e log -X rm
    deny find . -type f -delete`,
  "writing over files": String.raw`
    ask  cp README.md .env
    ask  cp -t notes docs/guide.md /tmp/ideas.md
    ask  mv src/util.ts lib/wip.ts
    ask  mv notes/todo.txt notes/ideas.md
    ask  mv .env /dev/null
    ask  mv .git /tmp/git-x
    ask  mkdir /tmp/x-lib && echo > /tmp/x-lib/wip.ts && cp -r /tmp/x-lib/. lib
    ask  cp /dev/null .env
    ask  install -m 644 README.md ~/.bashrc
    ask  ln -sf README.md .env
    ask  unlink .env
    ask  shred -u .env
    ask  dd if=/dev/zero of=data/app.sqlite count=1
    ask  sort -o .env README.md
    ask  sed -i d lib/wip.ts
    ask  curl -sSLo .env https://example.com/env
    ask  cd notes && curl -O https://example.com/todo.txt
    ask  wget -O lib/wip.ts https://example.com/a
    ask  tar czf notes/todo.txt src
    ask  scp host:/srv/.env .
    ask  rsync -a --delete src/ lib/
    ask  rsync -a ../clean/lib/ lib
    ask  rsync -a --delete dist/ host:/var/www/
    ask  rsync -a --delete host:/srv/notes/ notes/
    ask  rsync -a --delete dist/ /srv/missing/
    ask  chmod -R 777 ~/Documents
    ask  chown -R me "$DIR"
    ask  rm -rf .git/hooks .git/config
    pass cp -n README.md .env
    pass cp --backup README.md .env
    pass cp README.md notes
    pass cp -r docs/. notes
    pass cp lib/wip.ts src/util.ts
    pass cp README.md ~/Documents/
    pass mv notes/todo.txt notes/done.txt
    pass mv notes docs
    pass ln -s README.md .env
    pass ln -sfn ../other-project shared
    pass tee -a .env < README.md
    pass truncate -s +1M data/app.sqlite
    pass sort -o .env .env
    pass old=$(cat lib/wip.ts); printf '// top\n%s\n' "$old" > lib/wip.ts
    ask  printf '// top\n%s\n' "$(cat lib/stable.ts)" > lib/wip.ts
    pass cp -i README.md .env < /dev/null
    ask  yes | cp -i README.md .env
    ask  awk '{ print > "notes/todo.txt" }' README.md
    pass awk '$1 > "notes/todo.txt" { print }' README.md
    pass rm -rf "$(npm root)/.cache"
    pass cat lib/wip.ts | sed s/a/b/ | sponge lib/wip.ts
    ask  rm --recur notes
    pass chmod -R a+rX *
    pass chown -R me *
    ask  chmod -R 000 *
    ask  chown -RL me *
    pass sed -i.bak '/x/d' lib/wip.ts && rm lib/wip.ts.bak
    pass sed -i '' 's/a/b/' lib/wip.ts
    pass gzip notes/todo.txt
    pass echo x > src/util.ts
    pass echo x > ~/new-file.txt
    pass rsync -a --delete --exclude wip.ts src/ lib/
    pass rsync -an --delete src/ lib/
    pass rsync -a --delete src/ dist/
    pass rsync -az dist/ host:/var/www/
    pass chmod -R u+w . && chmod 600 ~/.ssh/known_hosts
    pass rmdir notes ~/Documents
    pass rm -f .git/index.lock
    pass rm -rf node_modules package-lock.json && npm install`,
};

testVerdicts("Bash", tables, files);
