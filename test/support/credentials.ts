/** Made-up credentials, built at run time so that no scanner finds one in the repository. */
import { createHash } from "node:crypto";

/** Letters and digits that look random, and are the same on every run. */
export function noise(length, seed = "", encoding: any = "base64") {
  const bytes = createHash("shake256", { outputLength: length * 2 }).update(`${seed}${length}`);
  return bytes.digest(encoding).replace(/[+/=]/g, "").slice(0, length);
}

export const jwt = (claims) =>
  [{ alg: "HS256" }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .concat(noise(43))
    .join(".");

export const pem = (label, body = `${noise(64, "a")}\n${noise(64, "b")}`) =>
  `-----BEGIN ${label}-----\n${body}\n-----END ${label}-----`;

export const madeUp = {
  github: ["ghp", noise(36)].join("_"),
  anthropic: ["sk", "ant", "api03", noise(90)].join("-"),
  aws: ["AK", "IA", noise(16).toUpperCase()].join(""),
  stripe: ["sk", "live", noise(24)].join("_"),
  slackWebhook: ["https://hooks.slack.com", "services", "T04AB7QK2", "B05CD8RL3", noise(24)].join("/"),
  privateKey: pem("RSA PRIVATE KEY"),
  password: noise(18, "password"),
};
