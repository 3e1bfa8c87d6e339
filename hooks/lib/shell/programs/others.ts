/** The programs that are not everyday ones, and what is done with one that has no handler at all. */
import type { Handlers } from "../call.ts";
import { unknownProgram } from "./unknown.ts";
import archives from "./archives.ts";
import clouds from "./clouds.ts";
import containers from "./containers.ts";
import clients from "./data/clients.ts";
import frameworks from "./data/frameworks.ts";
import forges from "./forges.ts";
import infrastructure from "./infrastructure.ts";
import outputs from "./outputs.ts";
import requests from "./requests.ts";
import rsync from "./rsync.ts";
import system from "./system.ts";

export const TABLES = [
  archives,
  clouds,
  containers,
  clients,
  frameworks,
  forges,
  infrastructure,
  outputs,
  requests,
  rsync,
  system,
];

export default Object.assign({ "(any)": unknownProgram }, ...TABLES) as Handlers;
