// A real OIDC provider for the browser tests. Any password will do, and a login's name sets its token's life.
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { argv, stdout } from "node:process";
import Provider from "oidc-provider";

const [issuer, port, certificate, key, redirect] = argv.slice(2);
const provider = new Provider(issuer, {
  clients: [
    {
      client_id: "console",
      client_secret: "s3cret+/",
      redirect_uris: [redirect],
      grant_types: ["authorization_code", "refresh_token"],
    },
  ],
  pkce: { required: () => true },
  rotateRefreshToken: true,
  issueRefreshToken: (_context, _client, code) => code.accountId !== "brief-once",
  ttl: { IdToken: (_context, token) => (token.available.sub.startsWith("brief") ? 10 : 3600) },
});
provider.on("grant.success", (context) => stdout.write(`granted ${context.oidc.params.grant_type}\n`));
createServer({ cert: readFileSync(certificate), key: readFileSync(key) }, provider.callback()).listen(
  Number(port),
  () => stdout.write("listening\n"),
);
