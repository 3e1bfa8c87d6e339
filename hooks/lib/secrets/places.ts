/** Where commands, URLs and formats put a secret, other than in a plain `name=value`. */
interface Place {
  kind: string;
  /** The pattern cannot match without one of these, in lower case. That way it is seldom compiled. */
  needs: string[];
  /** Its last group is the secret. A group called `name` has to be the name of one. */
  pattern: RegExp;
  /** The shortest value that may count as real. */
  shortest: number;
  /** Ordinary prose fits the pattern too, so only a real-looking value is even suspect. */
  loose?: boolean;
}

/** `needs` are separated by `|`. */
function place(kind: string, needs: string, shortest: number, pattern: RegExp, loose?: boolean): Place {
  return { kind, needs: needs.split("|"), shortest, pattern, loose };
}

export const PLACES = [
  place(
    "password in a URL",
    "://",
    8,
    /:\/\/[^\s:/"'`]{0,128}:(?!\d+[?#,])([^\s/"'`]{1,256})(?=@[\w[$%{<])/g,
  ),
  place("token in a URL", "://", 20, /:\/\/([\w-]{20,256})(?=@(?![\w.]{0,40}sentry)\w)/g),
  place("signed URL", "://", Infinity, /[?&](?:key|sig|(?:x-\w{1,8}-)?signature)=([^\s&"'`]+)/gi),
  place(
    "authorization header",
    "authorization|bearer ",
    20,
    /(?:authorization\\?["']?\]?[ \t]{0,4}[:=,][ \t]{0,4}\\?["'`]?(?:(?:bearer|basic|token|bot|apikey) |(?=[\w+/=.-]{16}))|\bbearer (?=[\w+/=.-]{0,40}\d))([\w+/=.~:-]+)/gi,
  ),
  place("cookie", "cookie: ", Infinity, /\bcookie: ([\w.-]{1,80}=[^\n"']+)/gi),
  place(
    "password",
    " -p",
    8,
    /\b(?:(?:mysql|mariadb)\w{0,8}(?: [^\n|;&]{0,200}?)? -p|(?:sshpass|login|mongo\w{0,8})(?: [^\n|;&]{0,200}?)? -p ?)("[^"\n]+"|'[^'\n]+'|[^\s"'-]\S*)/g,
  ),
  place("password", "redis-cli", 8, /\bredis-cli(?: [^\n|;&]{0,200}?)? -a ("[^"\n]+"|'[^'\n]+'|\S+)/g),
  place(
    "password",
    "curl",
    8,
    /\bcurl\s(?:[^|;&]{0,400}?\s)?(?:-u ?|--user[ =])["']?[^\s:"']{0,128}:([^\s"']+)/g,
  ),
  place("password", "pass:", 8, / -pass\w{0,8} ["']?pass:([^\s"']+)/g),
  place(
    "secret",
    "secret|--value",
    16,
    /\b(?:secrets? (?:set|put|create|generic)|secretsmanager|put-parameter) (?:[^\n|;&]{0,200}? )?(?:--(?:body|value|secret-string)[ =]|-b ?|--from-literal=[\w.-]{1,80}=)("[^"\n]+"|'[^'\n]+'|[^\s"']+)/g,
  ),
  // What is piped into a program that reads a secret from its input.
  place(
    "secret",
    "-stdin|--with-token|secret|passwd|sudo -s",
    16,
    /\b(?:echo(?: -n)?|printf(?: ["']?%s(?:\\n)?["']?)?) ("[^"\n]{1,512}"|'[^'\n]{1,512}'|[^\s"'|]{1,512})(?= ?\| ?(?:[^\n|;&]{0,200}?(?:--(?:password|token)-stdin|--with-token| secrets? (?:set|put|create)\b)|(?:sudo )?(?:ch)?passwd\b|sudo -S))/g,
  ),
  place(
    "cookie",
    "curl",
    Infinity,
    /\bcurl\s(?:[^|;&]{0,400}?\s)?(?:-b ?|--cookie[ =])("[^"\n=]+=[^"\n]+"|'[^'\n=]+=[^'\n]+'|[\w.-]{1,80}=\S+)/g,
  ),
  place("password", "identified by '|password '", 8, /\b(?:identified by|password) ('[^'\n]+')/gi),
  place(
    "secret",
    " key|token:|token is|password:|password is",
    16,
    /\b(?:(?:api|secret|access) key|token|password)(?: is:?|:) ["'`]?([^\s"'`]{15,256}[\w=])/gi,
    true,
  ),
  place(
    "value",
    'key",|token",|secret",|define(',
    16,
    /(?:\( ?|(?="--))["'](?<name>[\w-]{1,80})["'],\s{0,40}("[^"\n]{1,256}"|'[^'\n]{1,256}')/g,
    true,
  ),
  // A record with a name and a value, in JSON or XML.
  place("value", "value", 16, /"(?<name>[\w-]{1,80})",?\s{0,40}"?value"?[:=] ?("[^"\n]+")/gi, true),
  place(
    "fallback value",
    "env",
    16,
    /env(?:iron)?(?:\.get)?(?:\.|\(["'])(?<name>\w{1,80})(?:["'], ?| (?:\|\||\?\?) )("[^"\n]+"|'[^'\n]+')/g,
  ),
  place("value", "value: ", 16, /name: (?<name>\w{1,80})\s{1,40}value: ("[^"\n]+"|'[^'\n]+'|\S+)/g),
  place("Telegram bot token", ":aa", 16, /\b\d{8,10}:(AA[\w-]{33})(?![\w-])/g),
  place("value", "env |#define ", 16, /^(?:ENV|#define) (?<name>\w{1,80}) ("[^"\n]+"|\S+)/gm),
  place("value", "</", 16, /<(?<name>\w{1,80})>([^<\s]{1,256})(?=<\/)/g),
];
