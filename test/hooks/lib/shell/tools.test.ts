import { expect, test } from "vitest";
import { testVerdicts } from "../../../support/verdict-table.ts";

const judge = testVerdicts("Bash", {
  "SQL statements": String.raw`
    ask  psql -c 'drop   table if exists a, b cascade'
    ask  psql -c 'DROP/**/TABLE "Order Items"'
    ask  psql -c "select ';'; truncate orders"
    ask  psql -c 'DELETE FROM users -- WHERE id = 1'
    ask  psql -c 'DELETE FROM users WHERE id = 1 OR 1=1'
    ask  psql -c 'UPDATE users SET plan = (SELECT id FROM plans WHERE free)'
    ask  psql -c 'WITH gone AS (DELETE FROM users RETURNING id) SELECT count(*) FROM gone'
    ask  psql -c 'EXPLAIN ANALYZE DELETE FROM users'
    ask  psql -c 'DO $$ BEGIN DROP TABLE users; END $$'
    ask  psql -c 'ALTER TABLE users ADD a int, DROP email'
    ask  psql -c 'DROP TYPE mood CASCADE'
    ask  psql -c 'CREATE TABLE IF NOT EXISTS users (a int); DROP TABLE users'
    ask  psql -c 'BEGIN; DELETE FROM users; COMMIT; ROLLBACK'
    ask  mysql shop -e 'BEGIN; DROP TABLE users; ROLLBACK'
    ask  mysql shop -e "select 'it\'s'; drop table users"
    ask  mysql shop -e '/*!40000 DROP DATABASE shop*/'
    ask  psql -c "DROP TABLE $TABLE"
    pass psql -c 'DELETE FROM users WHERE id = 1'
    pass psql -c 'UPDATE users SET a = 1 WHERE id IN (SELECT id FROM b)'
    pass psql -c "INSERT INTO a VALUES ('x; DROP TABLE a') ON CONFLICT (id) DO UPDATE SET b = 1"
    pass psql -c 'SELECT $x$; DROP TABLE a$x$'
    pass psql -c 'CREATE FUNCTION f() RETURNS void AS $$ BEGIN DELETE FROM a; END $$'
    pass psql -c 'CREATE TABLE b (a int REFERENCES a (id) ON DELETE CASCADE ON UPDATE SET NULL)'
    pass psql -c 'GRANT DELETE, TRUNCATE ON a TO b; DROP INDEX i'
    pass psql -c 'ALTER TABLE a DROP CONSTRAINT c, ALTER b DROP NOT NULL'
    pass psql -c 'BEGIN; DELETE FROM users; ROLLBACK'
    pass psql -c 'CREATE TEMP TABLE t (a int); DROP TABLE t'
    pass mysql shop -e 'SELECT 1 # ; DROP TABLE a'
    pass sqlite3 data/app.sqlite 'CREATE TRIGGER t AFTER INSERT ON a BEGIN DELETE FROM b; END'`,
  "SQL clients": String.raw`
    ask  pg_dump --clean staging | psql production
    ask  mysqldump staging | mysql shop
    ask  sqlite3 /tmp/a.db '.backup data/app.sqlite'
    pass pg_dump app | psql copy
    pass mysqldump shop | mysql shop_test
    ask  psql -Atc "select 'drop table ' || tablename || ';' from pg_tables" | psql
    ask  psql <<< "select 'truncate ' || tablename from pg_tables \gexec"
    pass psql -Atc "select 'drop table ' || tablename || ';' from pg_tables"
    ask  psql -h db.example.com -U app -Atc 'TRUNCATE orders'
    ask  echo 'DROP TABLE a;' > /tmp/a.sql && psql -f /tmp/a.sql
    ask  echo 'DROP TABLE a;' > /tmp/a.sql && mysql shop < /tmp/a.sql
    ask  echo 'DROP TABLE a;' > /tmp/a.sql && sqlite3 data/app.sqlite '.read /tmp/a.sql'
    ask  psql <<'SQL'⏎\set ON_ERROR_STOP on⏎DROP TABLE a;⏎SQL
    ask  psql -c '\! rm -rf notes'
    ask  mysql -pDe -e 'DROP TABLE a'
    ask  sqlcmd -S db -Q 'DROP TABLE a'
    ask  cypher-shell 'MATCH (n) DETACH DELETE n'
    ask  pg_restore -c -d app a.dump
    pass pg_restore --clean a.dump
    pass psql --help -c 'DROP TABLE a'
    pass sqlite3 -readonly data/app.sqlite 'DROP TABLE a'`,
  "throwaway databases": `
    pass dropdb --if-exists app_test
    pass psql postgres://localhost/app_test?sslmode=disable -c 'TRUNCATE a'
    pass mysql -e 'USE shop_test; DROP TABLE a'
    pass sqlite3 /tmp/a.db 'DROP TABLE a'
    pass sqlite3 absent.db 'DROP TABLE a'
    pass cp data/app.sqlite /tmp/copy.db && sqlite3 /tmp/copy.db 'DELETE FROM users'
    pass mongosh app_test --eval 'db.dropDatabase()'
    pass RAILS_ENV=test bin/rails db:reset
    ask  php artisan migrate:fresh --env=testing
    ask  dropdb latest
    ask  psql postgres://test/app -c 'TRUNCATE a'
    ask  psql app_test -c 'DROP DATABASE app'
    ask  psql app_test <<'SQL'⏎\\c app⏎DROP TABLE a;⏎SQL
    ask  NODE_ENV=test DATABASE_URL=postgres://db/app npx prisma migrate reset`,
  "other stores": `
    ask  mongosh --eval 'db.a.updateMany({}, { $unset: { email: 1 } })'
    pass mongosh --eval 'db.a.updateMany({ id: 1 }, { $unset: { email: 1 } })'
    ask  echo FLUSHALL | redis-cli
    ask  redis-cli keys '*' | xargs redis-cli del
    ask  redis-cli eval "return redis.call('del', unpack(redis.call('keys', '*')))" 0
    ask  mongosh --eval 'db.getCollection("a").drop()'
    ask  mongosh <<'JS'⏎use shop⏎db.orders.remove({})⏎JS
    ask  mongorestore --drop dump
    ask  kafka-topics.sh --bootstrap-server b:9092 --delete --topic orders
    pass redis-cli del session:1
    pass redis-cli -a flushall ping
    pass mongosh --eval 'db.a.deleteMany({ "state": "old" })'
    pass mongosh --eval 'db.a.dropIndex("i") // db.a.drop()'`,
  frameworks: `
    ask  python3 -m django flush
    ask  ./manage.py migrate shop zero
    ask  python manage.py shell -c 'User.objects.all().delete()'
    ask  bin/rails runner 'User.delete_all'
    ask  bin/rails db:create db:drop
    ask  php bin/console doctrine:database:drop --force
    ask  echo 'DROP TABLE a' | npx prisma db execute --stdin
    ask  ./gradlew flywayClean
    pass ./gradlew clean
    pass php artisan migrate:reset --pretend
    pass npx prisma migrate reset --help
    pass bin/rails -T db:drop
    pass python manage.py help flush
    pass bin/rails runner 'puts User.count'`,
  containers: `
    ask  docker cp db:/data/app.sqlite data
    ask  vagrant ssh -c 'rm -rf /var/lib/mysql'
    pass docker cp data/app.sqlite db:/data
    ask  docker --context prod compose -p app down -tv 1 -v
    ask  docker container rm -fv db
    ask  docker exec -u root -e A=1 db rm -rf /var/lib/mysql
    ask  docker run --rm -v pgdata:/data alpine rm -rf /data/base
    ask  docker run --rm --mount type=bind,src=$PWD,dst=/w -w /w alpine rm -rf notes
    ask  docker run --rm --network host postgres psql -h db -c 'DROP TABLE a'
    pass docker run --rm -v "$PWD":/w -w /w alpine rm -rf dist
    pass docker run --rm -v "$PWD":/w:ro alpine rm -rf /w/notes
    pass docker run --rm -v /a:/b alpine ls -v
    pass docker compose --dry-run down -v
    pass docker volume rm --help`,
  "clusters and infrastructure": `
    ask  kubectl delete -n prod statefulset db
    ask  kubectl delete pods --all
    ask  kubectl delete pod/a pvc/b
    ask  kubectl delete ns a --dry-run=none
    ask  kubectl exec -it db-0 -c db -- psql -c 'DROP TABLE a'
    ask  helm --kube-context prod -n a uninstall db
    ask  terraform state rm aws_db_instance.main
    ask  ansible all -m shell -a 'rm -rf /srv/data'
    ask  nomad job stop -purge web
    ask  nomad volume delete data
    pass nomad job stop web
    pass kubectl delete pod web-1
    pass kubectl get ns delete
    pass terraform plan -destroy -out destroy
    pass pulumi destroy --preview-only`,
  "clouds and code hosts": `
    ask  aws s3 cp s3://a/env .env
    ask  vercel env pull .env
    ask  gh pr checkout 3 --force
    ask  hdfs dfs -rm -r /warehouse
    pass gcloud logging read delete
    ask  aws --region eu-west-1 --no-cli-pager rds delete-db-instance --db-instance-identifier a
    ask  aws s3 sync --delete s3://a notes
    ask  gcloud --project a compute instances delete b
    ask  gcloud compute ssh vm --command 'rm -rf /srv/data'
    ask  az storage blob delete-batch -s a
    ask  rclone sync dist remote:site
    ask  npx wrangler d1 execute db --remote --command 'DROP TABLE a'
    ask  fly ssh console -C 'rm -rf /data'
    ask  gh api --method=DELETE repos/a/b/git/refs/heads/main
    ask  gh api graphql -f query='mutation { deleteIssue(input: {issueId: 1}) { clientMutationId } }'
    ask  pnpm unpublish a@1.0.0
    ask  cargo yank --version 1.0.0
    pass aws s3 sync --delete s3://a dist
    pass gsutil rsync -n -d a gs://b
    pass npx wrangler d1 execute db --local --command 'DROP TABLE a'
    pass gh issue create --title delete --body 'repo delete'
    pass gh api -X DELETE repos/a/b/issues/1/labels/bug
    pass npm unpublish a --dry-run`,
  justfiles: String.raw`
    ask  printf 'a: b\n\nb:\n  @rm -rf data\n' > justfile && just a
    ask  printf 'a d="dist":\n  rm -rf {{ d }}\n' > justfile && just a notes
    ask  printf 'a:\n  #!/bin/sh\n  cd lib\n  rm wip.ts\n' > justfile && just
    pass printf 'a d="dist":\n  rm -rf {{ d }}\n' > justfile && just a
    pass printf 'out := "dist"\na:\n  rm -rf {{out}}\nb:\n  rm -rf data\n' > justfile && just a
    pass printf 'a:\n  rm -rf data\n' > justfile && just --dry-run a`,
  "disks and the system": `
    ask  hyperfine --prepare 'git clean -fdx' 'npm test'
    ask  echo 'rm -rf notes' | at now
    pass hyperfine --prepare 'rm -rf dist' 'npm test'
    ask  npx create-vite . --overwrite
    ask  fallocate -p -l 4096 data/app.sqlite
    ask  http DELETE https://api.example.com/projects/1
    pass http DELETE :3000/projects/1
    pass npx create-vite web --overwrite
    pass cc a.c -O2 -o dist/a
    ask  pg_dump app -f data/app.sqlite
    ask  openssl rand -out .env 32
    ask  yes | ssh-keygen -f ~/.ssh/known_hosts
    ask  adb shell rm -rf /sdcard/DCIM
    pass ssh-keygen -l -f ~/.ssh/known_hosts
    pass yq -i '.a = 1' lib/wip.ts
    deny mkfs -t ext4 /dev/sdb1
    deny sgdisk --zap-all /dev/sda
    deny diskutil eraseVolume APFS A disk3
    ask  mkfs.ext4 data/app.sqlite
    ask  echo '0 * * * * job' | crontab -
    pass (crontab -l; echo '0 * * * * job') | crontab -
    pass wipefs /dev/sdb
    pass parted /dev/sda print
    pass zfs destroy -nv tank/a`,
});

test("the reason names what would be lost", async () => {
  expect((await judge("psql -c 'DROP TABLE users'")).reason).toContain("the table users");
  expect((await judge("docker volume rm pgdata")).reason).toContain("pgdata");
  expect((await judge("docker volume rm test_a prod")).reason).toContain("test_a prod");
});
