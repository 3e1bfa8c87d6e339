import type { LazyTable } from "../handler.ts";
import { ANY_PROGRAM } from "./unknown.ts";

/** The tables that wait until a command names one of their tools. A test keeps the names equal to the handlers. */
export const LAZY_TABLES: LazyTable[] = [
  {
    names:
      "rsync scp tar bsdtar unzip zip curl wget dd gzip gunzip bzip2 bunzip2 xz unxz patch apply_patch applypatch",
    load: () => import("./transfers.ts"),
  },
  {
    names: `node nodejs tsx ts-node deno python py pypy ipython perl ruby php lua luajit Rscript R
      mongosh mongo`,
    load: () => import("../languages/code/interpreters.ts"),
  },
  {
    names: `docker podman nerdctl finch docker-compose podman-compose vagrant virsh VBoxManage wsl`,
    load: () => import("./containers.ts"),
  },
  {
    names: "gh glab bfg cargo jj hg sl",
    load: () => import("./forges.ts"),
  },
  {
    names: `prisma drizzle-kit sequelize sequelize-cli typeorm typeorm-ts-node-commonjs
      typeorm-ts-node-esm knex mikro-orm ace rails rake manage.py django-admin django alembic flask
      artisan sail console symfony doctrine wp drush mix dotnet dotnet-ef flyway liquibase mvn mvnw
      gradle gradlew diesel sqlx sea-orm-cli dbmate goose migrate atlas`,
    load: () => import("./data/frameworks.ts"),
  },
  {
    names: `psql pgcli mysql mariadb mycli mysqlsh clickhouse clickhouse-client cockroach cqlsh sqlcmd
      snowsql usql trino sqlplus cypher-shell sqlite3 sqlite duckdb litecli redis-cli
      valkey-cli keydb-cli dropdb pg_restore mongorestore mongoimport mysqladmin mariadb-admin
      pg_dropcluster pg_resetwal nc ncat telnet etcdctl
      rabbitmqctl`,
    load: () => import("./data/clients.ts"),
  },
  {
    names: `kubectl oc k kubecolor microk8s k3s minikube helm helmfile flux istioctl kubeadm talosctl terraform tofu terragrunt tf pulumi
      serverless sls sst kamal amplify azd nomad vault bao ansible`,
    load: () => import("./infrastructure.ts"),
  },
  {
    names: `aws gcloud gsutil bq az azcopy
      s3cmd s5cmd mc b2 rclone restic borg dvc heroku fly flyctl vercel vc convex hdfs hadoop netlify ntl wrangler firebase supabase railway adb turso`,
    load: () => import("./clouds.ts"),
  },
  {
    names: `mkfs mke2fs mkswap mkntfs mkdosfs newfs blkdiscard wipefs fdisk gdisk cfdisk sfdisk sgdisk
      parted cryptsetup badblocks hdparm mdadm nvme pvcreate pvremove lvremove vgremove lvreduce
      diskutil zpool zfs userdel deluser pass gopass crontab`,
    load: () => import("./system.ts"),
  },
  {
    names: `pg_dump pg_dumpall mysqldump mariadb-dump ssh-keygen create-vite fallocate yq sd`,
    load: () => import("./outputs.ts"),
  },
  {
    names: "hyperfine nodemon at batch osascript http https xh gio",
    load: () => import("./launchers.ts"),
  },
  { names: ANY_PROGRAM, load: () => import("./verbs.ts") },
  {
    names: "just",
    load: () => import("./just.ts"),
  },
  {
    names: "pwsh powershell cmd robocopy",
    load: () => import("../languages/powershell/shells.ts"),
  },
];
