const CREDENTIAL_NAMES = [
  /^\.env(?!.*\.(example|sample|template|dist)$)(rc|[.-].*)?$/,
  /\.(env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate)$/,
  /^id_(rsa|dsa|ecdsa|ed25519)(?!.*\.pub$)/,
  /^\.(npmrc|netrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg)$/,
  /^\.?(credentials?|secrets?)(\.(json|ya?ml|toml|ini|txt|xml|properties))?$/,
  /^(service[-_]?account|client[-_]secret).*\.json$/,
];

/** Whether a file's name is one that keys and passwords are kept under. Such a file is never sent unasked. */
export function looksLikeCredentials(path: string): boolean {
  const name = path.toLowerCase().split(/[\\/]/).at(-1) ?? "";
  return CREDENTIAL_NAMES.some((pattern) => pattern.test(name));
}
