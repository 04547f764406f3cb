const SETTINGS = "json|ya?ml|toml|ini|txt|xml|properties|conf|cfg|csv";

const CREDENTIAL_NAMES = [
  /^\.env(rc)?([._-].*)?$/,
  /^\.(dev\.vars(\..*)?|flaskenv)$/,
  /\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|ovpn|tfvars|tfvars\.json|kubeconfig)$/,
  /\.tfstate(\..*)?$/,
  /^id_(rsa|dsa|ecdsa|ed25519)(?!.*\.pub$)/,
  /^[._](npmrc|netrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|boto|my\.cnf|vault-token|vault_pass.*)$/,
  /^(\.?(credentials?|secrets?)|kubeconfig)$/,
  new RegExp(`(^|[._-])(credentials?|secrets?|kubeconfig)(\\.[\\w-]+)*\\.(${SETTINGS})$`),
  new RegExp(`^(credentials?|secrets?)[_-](prod|production|staging|dev|local|test)\\.(${SETTINGS})$`),
  /^(service[-_]?account|client[-_]secret).*\.json$/,
  /-firebase-adminsdk-.*\.json$/,
];

/** Files whose own name says nothing. */
const CREDENTIAL_PATHS = [
  /(^|\/)(\.kube\/config|\.docker\/config\.json|gh\/hosts\.yml|\.m2\/settings\.xml|\.?composer\/auth\.json)$/,
  new RegExp(`(^|/)\\.?secrets/([^/.]+|[^/]+\\.(${SETTINGS}))$`),
];

const EXAMPLE = /[._-](example|sample|template|dist)(\.(json|ya?ml|toml))?$/;
const WORKFLOW = /^\.github\/workflows\/.*\.ya?ml$/;
const BACKUP = /(\.(bak|backup|old|orig|save)|~)$/;

/** Whether a file's name is one that keys and passwords are kept under. Such a file is never sent unasked. */
export function looksLikeCredentials(path: string): boolean {
  const plain = path.toLowerCase().replaceAll("\\", "/").replace(BACKUP, "");
  const name = plain.split("/").at(-1) ?? "";
  if (EXAMPLE.test(name) || WORKFLOW.test(plain)) return false;
  return CREDENTIAL_NAMES.some((rule) => rule.test(name)) || CREDENTIAL_PATHS.some((rule) => rule.test(plain));
}
