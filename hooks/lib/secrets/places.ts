/** Where commands, URLs and formats put a secret, other than in a plain `name=value`. */
export interface Place {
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

export const PLACES: Place[] = [
  {
    kind: "password in a URL",
    needs: ["://"],
    shortest: 8,
    pattern: /:\/\/[^\s:/"'`]{0,128}:(?!\d+[?#,])([^\s/"'`]{1,256})(?=@[\w[$%{<])/g,
  },
  {
    kind: "token in a URL",
    needs: ["://"],
    shortest: 20,
    pattern: /:\/\/([\w-]{20,256})(?=@(?![\w.]{0,40}sentry)\w)/g,
  },
  {
    kind: "signed URL",
    needs: ["://"],
    shortest: Infinity,
    pattern: /[?&](?:key|sig|(?:x-\w{1,8}-)?signature)=([^\s&"'`]+)/gi,
  },
  {
    kind: "authorization header",
    needs: ["authorization", "bearer "],
    shortest: 20,
    pattern:
      /(?:authorization\\?["']?\]?[ \t]{0,4}[:=,][ \t]{0,4}\\?["'`]?(?:(?:bearer|basic|token|bot|apikey) |(?=[\w+/=.-]{16}))|\bbearer (?=[\w+/=.-]{0,40}\d))([\w+/=.~:-]+)/gi,
  },
  { kind: "cookie", needs: ["cookie: "], shortest: Infinity, pattern: /\bcookie: ([\w.-]{1,80}=[^\n"']+)/gi },
  {
    kind: "password",
    needs: [" -p"],
    shortest: 8,
    pattern:
      /\b(?:(?:mysql|mariadb)\w{0,8}(?: [^\n|;&]{0,200}?)? -p|(?:sshpass|login|mongo\w{0,8})(?: [^\n|;&]{0,200}?)? -p ?)("[^"\n]+"|'[^'\n]+'|[^\s"'-]\S*)/g,
  },
  {
    kind: "password",
    needs: ["redis-cli"],
    shortest: 8,
    pattern: /\bredis-cli(?: [^\n|;&]{0,200}?)? -a ("[^"\n]+"|'[^'\n]+'|\S+)/g,
  },
  {
    kind: "password",
    needs: ["curl"],
    shortest: 8,
    pattern: /\bcurl\s(?:[^|;&]{0,400}?\s)?(?:-u ?|--user[ =])["']?[^\s:"']{0,128}:([^\s"']+)/g,
  },
  {
    kind: "password",
    needs: ["pass:"],
    shortest: 8,
    pattern: / -pass\w{0,8} ["']?pass:([^\s"']+)/g,
  },
  {
    kind: "secret",
    needs: ["secret", "--value"],
    shortest: 16,
    pattern:
      /\b(?:secrets? (?:set|put|create|generic)|secretsmanager|put-parameter) (?:[^\n|;&]{0,200}? )?(?:--(?:body|value|secret-string)[ =]|-b ?|--from-literal=[\w.-]{1,80}=)("[^"\n]+"|'[^'\n]+'|[^\s"']+)/g,
  },
  {
    kind: "secret",
    needs: ["-stdin", "--with-token", "secret", "passwd", "sudo -s"],
    shortest: 16,
    // What is piped into a program that reads a secret from its input.
    pattern:
      /\b(?:echo(?: -n)?|printf(?: ["']?%s(?:\\n)?["']?)?) ("[^"\n]{1,512}"|'[^'\n]{1,512}'|[^\s"'|]{1,512})(?= ?\| ?(?:[^\n|;&]{0,200}?(?:--(?:password|token)-stdin|--with-token| secrets? (?:set|put|create)\b)|(?:sudo )?(?:ch)?passwd\b|sudo -S))/g,
  },
  {
    kind: "cookie",
    needs: ["curl"],
    shortest: Infinity,
    pattern:
      /\bcurl\s(?:[^|;&]{0,400}?\s)?(?:-b ?|--cookie[ =])("[^"\n=]+=[^"\n]+"|'[^'\n=]+=[^'\n]+'|[\w.-]{1,80}=\S+)/g,
  },
  {
    kind: "password",
    needs: ["identified by '", "password '"],
    shortest: 8,
    pattern: /\b(?:identified by|password) ('[^'\n]+')/gi,
  },
  {
    kind: "secret",
    needs: [" key", "token:", "token is", "password:", "password is"],
    shortest: 16,
    loose: true,
    pattern: /\b(?:(?:api|secret|access) key|token|password)(?: is:?|:) ["'`]?([^\s"'`]{15,256}[\w=])/gi,
  },
  {
    kind: "value",
    needs: ['key",', 'token",', 'secret",', "define("],
    shortest: 16,
    loose: true,
    pattern: /(?:\( ?|(?="--))["'](?<name>[\w-]{1,80})["'],\s{0,40}("[^"\n]{1,256}"|'[^'\n]{1,256}')/g,
  },
  {
    kind: "fallback value",
    needs: [" || ", " ?? ", "env(", "environ.get("],
    shortest: 16,
    pattern:
      /env(?:iron)?(?:\.get)?(?:\.|\(["'])(?<name>\w{1,80})(?:["'], ?| (?:\|\||\?\?) )("[^"\n]+"|'[^'\n]+')/g,
  },
  {
    kind: "value",
    needs: ["value: "],
    shortest: 16,
    pattern: /name: (?<name>\w{1,80})\s{1,40}value: ("[^"\n]+"|'[^'\n]+'|\S+)/g,
  },
  { kind: "Telegram bot token", needs: [":aa"], shortest: 16, pattern: /\b\d{8,10}:(AA[\w-]{33})(?![\w-])/g },
  {
    kind: "value",
    needs: ["env ", "#define "],
    shortest: 16,
    pattern: /^(?:ENV|#define) (?<name>\w{1,80}) ("[^"\n]+"|\S+)/gm,
  },
  { kind: "value", needs: ["</"], shortest: 16, pattern: /<(?<name>\w{1,80})>([^<\s]{1,256})(?=<\/)/g },
];
