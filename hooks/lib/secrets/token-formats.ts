/**
 * Credentials that their issuers mark with a prefix. A format's pattern is compiled only once its prefix
 * is found, so ordinary text costs one search. secretlint's preset takes longer to load than
 * Node takes to start, and a comment in the scanned text can switch it off.
 */
export interface TokenFormat {
  kind: string;
  prefixes: string[];
  /** What follows the prefix. Only the last part may be unbounded, which keeps the scan linear. */
  rest: RegExp;
}

function format(kind: string, prefixes: string, rest: RegExp): TokenFormat {
  return { kind, prefixes: prefixes.split(" "), rest };
}

/** Letters, digits, `_` and the signs. `{20,}` would overflow the stack on a very long word. */
const atLeast = (length: number, signs = "-"): RegExp =>
  new RegExp(`[\\w${signs}]{${length}}[\\w${signs}]*`, "y");

export const TOKEN_FORMATS: TokenFormat[] = [
  format("1Password token", "ops_eyJ", atLeast(40, "+/=-")),
  format("age secret key", "AGE-SECRET-KEY-1", /[A-Z\d]{58}/y),
  format("Anthropic API key", "sk-ant-", atLeast(20)),
  format("Atlassian token", "ATATT3", atLeast(40, "=-")),
  format("AWS access key", "AKIA ASIA ABIA ACCA", /[A-Z\d]{16}\b/y),
  format("Databricks token", "dapi", /[a-f\d]{32}\b/y),
  format("DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", /[a-f\d]{64}/y),
  format("Discord webhook", "discord.com/api/webhooks/ discordapp.com/api/webhooks/", /\d{1,30}\/[\w-]+/y),
  format("Docker Hub token", "dckr_pat_ dckr_oat_", atLeast(20)),
  format("Doppler token", "dp.pt. dp.st. dp.sa.", atLeast(40, ".-")),
  format("GitHub token", "ghp_ gho_ ghu_ ghr_ github_pat_", /\w{20}\w*/y),
  format("GitHub token", "ghs_", /\w{20}(?:[\w-]*\.[\w-]+\.[\w-]+|\w*)/y),
  format(
    "GitLab token",
    "glpat- glrt- gldt- glptt- glcbt- glft- gloas- glsoat- glagent- glimt- glffct-",
    /[\w-]{20}[\w.-]*/y,
  ),
  format("Google API key", "AIza AQ.Ab", atLeast(30)),
  format("Google OAuth credential", "GOCSPX- ya29.", /[\w-]{24}[\w.-]*/y),
  format("Grafana token", "glsa_ glc_", atLeast(32, "+/=")),
  format("Groq API key", "gsk_", /[a-z\d]{40}\w*/iy),
  format("Hugging Face token", "hf_", /[a-z\d]{30}\w*/iy),
  format("JSON Web Token", "eyJ", /(?<![\w-]eyJ)[\w-]+\.[\w-]+\.[\w-]+/y),
  format("Linear API key", "lin_api_", /\w{32}\w*/y),
  format("Mailgun API key", "key-", /(?<![\w-]key-)[a-z\d]{32}(?![\w.-]\w|\w)/y),
  format("Notion token", "ntn_", /[a-z\d]{40}\w*/iy),
  format("npm token", "npm_", /[a-z\d]{30}\w*/iy),
  format("OpenAI API key", "sk-proj- sk-svcacct- sk-admin-", atLeast(20)),
  format("OpenRouter API key", "sk-or-v1-", /\w{32}\w*/y),
  format("API key", "sk-", /[a-z\d]{20}[\w-]*/iy),
  format("Perplexity API key", "pplx-", /[a-z\d]{40}\w*/iy),
  format("PlanetScale credential", "pscale_tkn_ pscale_pw_ pscale_oauth_", atLeast(32, "=.-")),
  format("Postman API key", "PMAK-", /[a-f\d]{24}-[a-f\d]{34}/y),
  format("PyPI token", "pypi-AgE", atLeast(40)),
  format("Replicate token", "r8_", /[a-z\d]{37}\b/iy),
  format("RubyGems API key", "rubygems_", /[a-f\d]{48}/y),
  format("SendGrid API key", "SG.", /[\w-]{20,24}\.[\w-]{39,50}/y),
  format("Sentry token", "sntrys_ sntryu_", atLeast(40, "+/=")),
  format("Shopify token", "shpat_ shpca_ shppa_ shpss_", /[a-f\d]{32}/iy),
  format("Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xapp-", /\d[\w-]{9}[\w-]*/y),
  format("Slack webhook", "hooks.slack.com/", /(?:services|workflows|triggers)\/[\w/]+/y),
  format(
    "Stripe secret key",
    "sk_live_ rk_live_ sk_prod_ rk_prod_ sk_test_ rk_test_ whsec_",
    /[a-z\d]{16}\w*/iy,
  ),
  format("Supabase key", "sbp_ sb_secret_", atLeast(30)),
  format("Tailscale key", "tskey-", atLeast(24)),
  format("Teams webhook", "webhook.office.com/", atLeast(40, "@/-")),
  format("Telegram bot token", "api.telegram.org/bot", /\d{1,16}:[\w-]+/y),
  format("Vault token", "hvs. hvb.", atLeast(24)),
  format("Vercel token", "vcp_ vck_ vca_ vci_ vcr_", atLeast(40)),
  format("Zapier webhook", "hooks.zapier.com/hooks/", /[\w/]+/y),
  // These are long and random enough that the prefix is all there is to know.
  format(
    "API token",
    "ABSK AKCp AstraCS: CCDB1_ CCIPAT_ EZAK HRKU- SWMTKN-1- apify_api_ api_org_ bedrock-api-key- bkaa_ bkct_ bkua_ csk- ddp_ dt0c01. essu_ figd_ fm2_ lsv2_ mdb_sa_sk_ mlsn. napi_ nvapi- pcsk_ pdl_live_ phx_ pnu_ polar_oat_ polar_pat_ pul- rpa_ sgp_ sha256~ shippo_live_ sk-api- tgp_v1_ waka_ wandb_v1_ xai- xkeysib- xoxd- zpka_",
    /(?=[\w+/-]{0,60}\d)[\w+/.=-]{31}[\w+/.=-]*[\w=]/y,
  ),
  format("API token", "rnd_ sq0atp- sq0csp-", atLeast(22)),
];
