/** Finds the handler for a program. Those of the everyday programs are loaded at once, and the rest when needed. */
import type { Handler, Handlers } from "./call.ts";
import { names } from "./words.ts";
import files from "./programs/files.ts";
import filters from "./programs/filters.ts";
import find from "./programs/find.ts";
import git from "./programs/git.ts";
import packages from "./programs/packages.ts";
import recipes from "./programs/recipes.ts";
import text from "./programs/text.ts";
import wrappers from "./programs/wrappers.ts";

export interface LazyTable {
  names: string;
  load: () => Promise<{ default: Handlers }>;
}

/** Each is loaded when a command first names one of its programs. A test keeps the names equal to the handlers. */
export const LAZY_TABLES: LazyTable[] = Object.entries({
  "(any)": () => import("./programs/verbs.ts"),
  "node nodejs tsx ts-node deno python py pypy ipython perl ruby php lua luajit Rscript R elixir julia mongosh mongo":
    () => import("./languages/code/interpreters.ts"),
  "pwsh powershell cmd robocopy": () => import("./languages/powershell/shells.ts"),
  "tar bsdtar unzip zip gzip gunzip bzip2 bunzip2 xz unxz": () => import("./programs/archives.ts"),
  "curl wget http https xh": () => import("./programs/requests.ts"),
  "turbo nx lerna": () => import("./programs/monorepos.ts"),
  "rsync scp": () => import("./programs/rsync.ts"),
  "gh glab bfg cargo jj hg sl": () => import("./programs/forges.ts"),
  "docker podman nerdctl finch docker-compose podman-compose vagrant virsh VBoxManage wsl": () =>
    import("./programs/containers.ts"),
  [`pg_dump pg_dumpall mysqldump mariadb-dump ssh-keygen create-vite fallocate yq sd dd patch apply_patch
    applypatch venv virtualenv expo degit tiged`]: () => import("./programs/outputs.ts"),
  [`prisma drizzle-kit sequelize sequelize-cli typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm knex
    mikro-orm ace rails rake manage.py django-admin django alembic flask artisan sail console symfony doctrine
    wp drush mix dotnet dotnet-ef flyway liquibase mvn mvnw gradle gradlew diesel sqlx sea-orm-cli dbmate
    goose migrate atlas`]: () => import("./programs/data/frameworks.ts"),
  [`psql pgcli mysql mariadb mycli mysqlsh clickhouse clickhouse-client cockroach cqlsh sqlcmd snowsql usql
    trino sqlplus cypher-shell sqlite3 sqlite duckdb litecli redis-cli valkey-cli keydb-cli dropdb pg_restore
    mongorestore mongoimport mysqladmin mariadb-admin pg_dropcluster pg_resetwal nc ncat telnet etcdctl
    rabbitmqctl`]: () => import("./programs/data/clients.ts"),
  [`kubectl oc k kubecolor microk8s k3s minikube helm helmfile flux istioctl kubeadm talosctl terraform tofu
    terragrunt tf pulumi serverless sls sst kamal amplify azd vault bao ansible`]: () =>
    import("./programs/infrastructure.ts"),
  [`aws gcloud gsutil bq az azcopy s3cmd s5cmd mc b2 rclone restic borg dvc heroku fly flyctl vercel vc convex
    hdfs hadoop netlify ntl wrangler firebase supabase railway adb turso`]: () =>
    import("./programs/clouds.ts"),
  [`mkfs mke2fs mkswap mkntfs mkdosfs newfs blkdiscard wipefs fdisk gdisk cfdisk sfdisk sgdisk parted
    cryptsetup badblocks hdparm mdadm nvme pvcreate pvremove lvremove vgremove lvreduce diskutil zpool zfs
    userdel deluser pass gopass crontab`]: () => import("./programs/system.ts"),
}).map(([names, load]) => ({ names, load }));

const handlers = new Map<string, Handler>();
let unloaded = LAZY_TABLES;

function register(table: Handlers): void {
  for (const [key, handler] of Object.entries(table))
    for (const name of names(key)) handlers.set(name, handler);
}

[files, filters, find, git, packages, recipes, text, wrappers].forEach(register);

export async function loadTable(table: LazyTable): Promise<void> {
  register((await table.load()).default);
  unloaded = unloaded.filter((each) => each !== table);
}

/** The handler, or the table that has to be loaded for it. */
export function findHandler(name: string): Handler | LazyTable | undefined {
  const lookUp = (key: string): Handler | LazyTable | undefined =>
    handlers.get(key) ??
    unloaded.find((table) => table.names.includes(key) && names(table.names).includes(key));
  const family = /^(mkfs)\.|^([a-z]+)[\d.]+$/.exec(name);
  return lookUp(name) ?? (family ? lookUp(family[1] ?? family[2]!) : undefined);
}
