const SETTINGS = "json|ya?ml|toml|ini|txt|xml|properties|conf|cfg|csv";

const CREDENTIAL_NAMES = [
  /^\.env(rc)?([._-].*)?$/,
  /^\.(dev\.vars(\..*)?|flaskenv)$/,
  /\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|ovpn|tfvars|tfvars\.json|kubeconfig)$/,
  /\.tfstate(\..*)?$/,
  /^id_(rsa|dsa|ecdsa|ed25519)(?!.*\.pub$)/,
  /^[._](npmrc|netrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|boto|my\.cnf|vault-token|vault_pass.*)$/,
  new RegExp(`^kubeconfig$|(^|[._-])kubeconfig(\\.[\\w-]+)*\\.(${SETTINGS})$`),
  /^(service[-_]?account|client[-_]secret).*\.json$/,
  /-firebase-adminsdk-.*\.json$/,
];

/** Files whose own name says nothing. */
const CREDENTIAL_PATH =
  /(^|\/)(\.kube\/config|\.docker\/config\.json|gh\/hosts\.yml|\.m2\/settings\.xml|\.?composer\/auth\.json)$/;

/** Paths with the word "secret" or "credentials". Code that handles secrets has such paths too. */
const SUGGESTIVE_PATHS = [
  /(^|\/)\.?(credentials?|secrets?)$/,
  new RegExp(`(^|[/._-])(credentials?|secrets?)(\\.[\\w-]+)*\\.(${SETTINGS})$`),
  new RegExp(`(^|/)(credentials?|secrets?)[_-](prod|production|staging|dev|local|test)\\.(${SETTINGS})$`),
  new RegExp(`(^|/)\\.?secrets/([^/.]+|[^/]+\\.(${SETTINGS}))$`),
];

const EXAMPLE = /[._-](example|sample|template|dist)(\.(json|ya?ml|toml))?$/;
const WORKFLOW = /^\.github\/workflows\/.*\.ya?ml$/;
const BACKUP = /(\.(bak|backup|old|orig|save)|~)$/;

const normalize = (path: string): string => path.toLowerCase().replaceAll("\\", "/").replace(BACKUP, "");

/** Whether the name is that of a format for keys and passwords, such as `.env` or `*.pem`. */
export function isCredentialsFormat(path: string): boolean {
  const plain = normalize(path);
  const name = plain.split("/").at(-1) ?? "";
  return CREDENTIAL_NAMES.some((rule) => rule.test(name)) || CREDENTIAL_PATH.test(plain);
}

/** Whether a file's name is one that keys and passwords are kept under. Such a file is never sent unasked. */
export function looksLikeCredentials(path: string): boolean {
  const plain = normalize(path);
  if (EXAMPLE.test(plain) || WORKFLOW.test(plain)) return false;
  return isCredentialsFormat(path) || SUGGESTIVE_PATHS.some((rule) => rule.test(plain));
}
