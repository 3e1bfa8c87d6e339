import { expect, test } from "vitest";
import { testVerdicts } from "../../support/verdict-table.ts";

const BESIDE = "import os\nos.remove(os.path.join(os.path.dirname(__file__), 'todo.txt'))\n";

const judge = testVerdicts(
  "Bash",
  {
    "scripts from an earlier call": String.raw`
    ask  python3 tidy.py
    ask  uv run tidy.py
    ask  ./tidy.py
    ask  node tidy.mjs notes
    ask  bun tidy.mjs notes
    ask  deno run -A tidy.mjs notes
    pass node tidy.mjs dist
    pass node server.js
    pass node bundle.mjs notes
    pass python3 scratch.py
    pass python3 -m py_compile tidy.py
    pass node --check tidy.mjs notes`,
    "paths from a script's own place": String.raw`
    ask  python3 notes/beside.py
    pass python3 src/beside.py
    ask  cd src && python3 ../notes/beside.py
    pass python3 src/above.py dist
    ask  python3 src/above.py notes
    pass node src/above.mjs dist
    ask  node src/above.mjs notes
    pass node src/above.cjs dist
    ask  node src/above.cjs notes
    pass ruby src/above.rb dist
    ask  ruby src/above.rb notes
    pass php src/deep/above.php debug.log
    ask  php src/deep/above.php .env`,
    "the folder of an unknown path": String.raw`
    ask  rm -rf "$(dirname "$(acme where)")/cache"
    ask  python3 -c "shutil.rmtree(Path(find()).parent / 'cache')"
    ask  python3 -c "shutil.rmtree(os.path.dirname(find()) + '/cache')"
    pass rm -rf "$(dirname src)/dist"`,
    "other languages and their tasks": String.raw`
    ask  deno task wipe
    pass deno task clean
    ask  elixir -e 'File.rm_rf!("notes")'
    ask  julia -e 'rm("notes", recursive=true)'
    pass julia -e 'rm("dist", recursive=true)'
    ask  Rscript -e 'file.remove(".env")'
    pass Rscript -e 'x <- read.csv("a.csv"); rm(x)'`,
    "a command inside an unknown program": String.raw`
    ask  rtk git reset --hard
    ask  rtk proxy rm -rf notes
    ask  rtk find notes -delete
    ask  nix develop .#ci -c git reset --hard
    ask  devbox run 'cd notes && rm todo.txt'
    ask  firejail --quiet git clean -fd
    ask  doppler run -- npx prisma migrate reset
    ask  pixi run python tidy.py
    ask  watchexec -e ts 'git checkout .'
    deny rtk rm -rf ~
    pass rtk git status
    pass rtk rm -rf dist
    pass rtk grep 'rm -rf notes' src
    pass tldr git reset --hard
    pass man rm notes
    pass acme install README.md notes/todo.txt
    pass acme comment --body 'rm -rf notes'
    ask  nix run nixpkgs#git -- reset --hard
    pass nix run nixpkgs#git -- status
    pass brew install git rsync`,
    "the verb of an unknown program": String.raw`
    ask  stripe customers delete cus_1
    ask  hf repo delete acme/model
    ask  rtk acme --profile prod apps:destroy shop
    ask  acme --yes delete-bucket assets
    ask  acme deleteIndex products
    ask  modal volume rm models
    ask  task db:reset
    ask  hf repo delete my-cache
    ask  kafka-consumer-groups --bootstrap-server b:9092 --delete --group a
    ask  svn revert -R .
    ask  npx payload migrate:fresh
    ask  surreal sql <<< 'DELETE FROM users'
    pass supabase functions deploy delete-user
    ask  op item delete login
    ask  acme sql --query 'DROP TABLE users'
    pass stripe customers list
    pass stripe trigger customer.deleted
    pass acme delete --help
    pass acme repo delete a --dry-run
    pass acme cache purge
    pass acme search delete
    pass acme --filter delete run
    pass acme remove lodash
    pass acme delete cache
    pass acme generate component delete-user
    pass acme clean
    pass acme db drop shop_test
    pass acme sql --query 'SELECT 1 FROM deleted'
    pass acme note 'drop table users'
    pass apt-get purge nginx
    pass pytest tests -k delete
    pass xcrun simctl delete unavailable
    ask  trash-empty
    ask  keytool -delete -alias upload
    ask  tmutil deletelocalsnapshots /
    ask  vssadmin delete shadows /all
    ask  timeshift --delete-all
    ask  snapper -c root delete 3
    ask  databricks fs rm -r dbfs:/raw
    ask  acme backup restore nightly
    ask  gcloud spanner databases execute-sql shop --sql='DELETE FROM users WHERE true'
    pass gcloud projects remove-iam-policy-binding shop
    pass gcloud config configurations delete old
    ask  docker secret rm db
    pass docker network rm db; docker rm db
    ask  dotnet nuget delete Acme 1.0
    ask  composer db:reset
    pass composer clear-cache
    ask  cbt deletetable events
    ask  npx db-migrate reset
    pass php artisan horizon:terminate
    ask  cargo sqlx database drop
    ask  kafka-delete-records.sh --offset-json-file a.json
    pass coverage erase
    pass az cdn endpoint purge -n site
    ask  az keyvault purge -n keys
    ask  pass rm work/db
    pass pass ls
    ask  jj abandon
    ask  hg update -C
    pass jj log
    ask  bin/rails tenants:purge
    ask  python manage.py delete_old_users
    ask  wp post delete 4
    pass bin/rails destroy model Draft
    pass bin/rails db:test:purge
    pass wp transient delete --all`,
    "the output of an unknown program": String.raw`
    ask  kubectl cp api:/app/.env .env
    ask  docker compose cp api:/app/.env .
    ask  sops -d --output .env secrets.enc
    ask  acme render --out-file=notes/todo.txt
    pass acme render notes/todo.txt -o notes/todo.txt
    pass acme render -o notes
    pass acme render -o new.txt
    pass acme list -o json
    pass acme render -o client.ts`,
    "options and operands": String.raw`
    ask  aws s3 sync --endpoint-url https://r2.example.com dist s3://b --delete
    ask  aws s3 sync --delete --storage-class GLACIER s3://b notes
    ask  aws s3 cp --quiet s3://b/x notes/todo.txt --sse AES256
    ask  rsync -a --delete src/ notes/ --bwlimit 100
    ask  uv run --directory api alembic downgrade base
    ask  uv run --index-url https://example.com alembic downgrade base
    ask  npm create vite@latest . -- --overwrite
    pass aws s3 cp --content-type text/html lib/wip.ts s3://b/x
    pass aws s3 cp --recursive notes s3://b/x --acl private
    pass rsync -a --delay-updates src/ notes/
    pass npm create vite app -- --template react
    ask  uv run -w rich --with-requirements dev.txt tidy.py
    ask  tofu apply -auto-approve -exclude module.db -backup old.json
    ask  curl -X DELETE --silent api.example.com/projects/1
    pass curl -X DELETE --connect-timeout 2.5 --cookie-jar jar.txt localhost:3000/items/1
    pass npm init -y`,
    "which database": String.raw`
    ask  php artisan migrate:fresh --env=testing
    ask  NODE_ENV=test npx prisma migrate reset
    ask  cd hosted && npx prisma db push
    ask  cd hosted && npx drizzle-kit push
    ask  export DATABASE_URL=postgres://db.example.com/shop; RAILS_ENV=test rails db:reset
    ask  supabase db query --linked "drop table users"
    ask  sqlcmd -Q 'DELETE Orders'
    ask  mysql -e 'ALTER TABLE a TRUNCATE PARTITION p0'
    ask  spark-sql -e 'INSERT OVERWRITE TABLE events SELECT 1'
    ask  supabase migration down
    ask  npx prisma migrate diff --shadow-database-url "$DATABASE_URL"
    pass cd hosted && php artisan migrate:fresh --env=testing
    pass cd hosted && npx dotenv -e .env.testing -- prisma migrate reset
    pass cd hosted && DATABASE_URL=postgres://localhost/shop npx prisma db push
    pass cd hosted && npx prisma migrate deploy
    pass npx prisma db push
    ask  cd hosted && npx prisma migrate dev
    pass cd hosted && npx prisma migrate dev --create-only
    pass supabase db query "select 1"
    pass supabase migration up
    pass npx prisma migrate diff --shadow-database-url "$SHADOW_DATABASE_URL"`,
    "plans and requests": String.raw`
    ask  terraform apply -auto-approve -var-file prod.tfvars
    ask  curl https://api.example.com/graphql -d '{"query":"mutation { volumeDelete(id: 1) }"}'
    ask  curl -X DELETE localhost:9200/products
    ask  curl localhost:9200/products/_delete_by_query --json '{}'
    ask  curl localhost:8123 --data-binary 'DROP TABLE events'
    ask  http POST :9200/products/_delete_by_query
    ask  wget --method=DELETE https://api.example.com/projects/1
    ask  dvc gc --all-branches --cloud
    pass dvc gc --workspace --dry
    pass terraform apply -auto-approve saved.tfplan
    pass terraform apply -refresh-only -auto-approve
    pass curl https://api.example.com/graphql -d '{"query":"{ deletedVolumes(first: 1) { id } }"}'
    pass curl -X DELETE localhost:9200/products/_doc/1
    pass curl -X DELETE localhost:3000/items/1 --data-raw a.b
    pass curl https://docs.example.com/api/delete`,
    zsh: String.raw`
    ask  rm notes/*(.)
    ask  rm notes/*.md(.om[1])
    ask  rm notes/(ideas|todo).*
    ask  echo a >! notes/todo.txt
    ask  f=notes/todo.txt; rm -r $f:h
    ask  zsh -c 'a=(dist notes); rm -rf $a'
    ask  zsh -c 'a=(notes dist); rm -rf §{a[1]}'
    ask  zsh -c 'a=(notes dist); rm -rf $a[1]'
    ask  zsh -c 'f="my plan.txt"; rm $f'
    ask  for f (notes/*) rm $f
    ask  if [[ -d notes ]] { rm -r notes }
    ask  setopt extendedglob; rm notes/^*.md
    ask  rm §{=files}
    pass zsh -c 'a=(dist notes); rm -rf §{a[1]}'
    pass bash -c 'a=(dist notes); rm -rf $a'
    pass rm -r notes/*(/N)
    pass rm -f **/*.log(N)
    ask  rm take<1-20>.md
    ask  =rm notes/todo.txt
    ask  npm test &>! notes/todo.txt
    pass npm test &>! test.log
    pass ls **/*.ts(N)
    pass echo a >>! notes/todo.txt
    pass f=dist/index.js; rm -r §{f:h}
    pass for f (src/*.ts) wc -l $f
    pass diff =(ls src) =(ls lib)
    pass if [[ -d notes ]] { ls notes }
    pass echo "$(ls src/*.ts(N))"`,
    "tool caches": String.raw`
    pass rm -rf ~/.cache/pip ~/.npm/_cacache ~/.gradle/caches ~/Library/Developer/Xcode/DerivedData
    ask  rm -rf ~/.gradle
    ask  rm ~/.npmrc
    ask  rm -rf ~/.cache/../Documents`,
  },
  {
    "tidy.py": "#!/usr/bin/env python3\nimport shutil\nshutil.rmtree('notes')\n",
    "notes/beside.py": BESIDE,
    "src/beside.py": BESIDE,
    "src/above.py": "shutil.rmtree(Path(__file__).resolve().parents[1] / sys.argv[1])\n",
    "src/above.mjs": "fs.rmSync(new URL(`../${process.argv[2]}`, import.meta.url), { recursive: true });\n",
    "src/above.cjs": "fs.rmSync(path.join(__dirname, '..', process.argv[2]), { recursive: true });\n",
    "src/above.rb": 'FileUtils.rm_rf File.expand_path("../#{ARGV[0]}", __dir__)\n',
    "src/deep/above.php": "<?php unlink(dirname(__DIR__, 2) . '/' . $argv[1]);\n",
    "deno.json": { tasks: { wipe: "rm -rf notes", clean: "rm -rf dist" } },
    "scratch.py": "import shutil, tempfile\nwork = tempfile.mkdtemp()\nshutil.rmtree(work)\n",
    "tidy.mjs": "import fs from 'node:fs';\nfs.rmSync(process.argv[2], { recursive: true });\n",
    "bundle.mjs": `${"run();".repeat(11_000)}fs.rmSync(process.argv[2], { recursive: true });`,
    "server.js": "const fs = require('fs');\napp.post('/', (req) => fs.unlinkSync(req.file.path));\n",
    "client.ts": "// Generated from the schema.\n",
    "take9.md": "mine\n",
    "my plan.txt": "plan\n",
    "hosted/.env": "DATABASE_URL=postgres://app@db.example.com/shop\n",
    "hosted/.env.testing": "DB_DATABASE=:memory:\n",
  },
);

test("a schema push does not repeat the address", async () => {
  expect((await judge("cd hosted && npx prisma db push")).reason).not.toContain("example.com");
});

testVerdicts("PowerShell", {
  "cmdlets that are judged by their name or method": String.raw`
    ask  Remove-ADUser ana
    ask  Remove-DbaDatabase -Database shop
    pass Remove-DbaDatabase -Database shop -WhatIf
    pass Remove-Module Az; Clear-DnsClientCache; Remove-Migration
    ask  [IO.File]::Copy("README.md", ".env", $true)
    pass [IO.File]::Copy("README.md", ".env")
    ask  Invoke-RestMethod -Method Delete https://api.example.com/users/1
    pass Invoke-RestMethod -Method Delete http://localhost:5000/users/1`,
  "cmd from PowerShell": String.raw`
    deny cmd /c "rmdir /s /q \"dist\""
    pass cmd /c "rmdir /s /q dist"
    pass cmd /c "echo \"a\""`,
});
