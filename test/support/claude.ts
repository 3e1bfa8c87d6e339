export * from "../../scripts/scripted-client/claude.ts";
