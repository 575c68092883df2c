import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useApi } from "../../api/client";
import { Code } from "../../components/Code";
import { Field } from "../../components/Fields";
import { ErrorText, Loaded, Notes } from "../../components/Placeholders";
import logo from "../../logo.svg";
import { goToProvider, logIn } from "./finishLogin";

function TokenForm({ isOnlyWay }: { isOnlyWay: boolean }) {
  const [token, setToken] = useState("");
  // Reloading leaves nothing of an earlier user's data in the page.
  const login = useMutation({ mutationFn: () => logIn({ token }), onSuccess: () => location.reload() });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        login.mutate();
      }}
    >
      <Field label="Kubernetes token" hint="You will see and do only what Kubernetes allows this token.">
        {(ids) => (
          <input
            {...ids}
            type="password"
            autoComplete="off"
            required
            value={token}
            onChange={(event) => setToken(event.target.value)}
          />
        )}
      </Field>
      <ErrorText error={login.error} />
      <button className={isOnlyWay ? "primary" : ""} disabled={login.isPending}>
        Log in with the token
      </button>
      <details>
        <summary>How to get a token</summary>
        <Code label="Command for a token" text="kubectl create token ACCOUNT -n NAMESPACE" />
        <p>With a kubeconfig you need none. This opens the console on your own machine:</p>
        <Code label="Command for your own console" text="helio ui" />
      </details>
    </form>
  );
}

function ProviderButton() {
  const start = useMutation({ mutationFn: goToProvider });
  return (
    <>
      <button className="primary" onClick={() => start.mutate()} disabled={start.isPending}>
        Log in with single sign-on
      </button>
      <ErrorText error={start.error} />
      <p className="or">or</p>
    </>
  );
}

export function Login({ refusal, hasExpired }: { refusal: string; hasExpired: boolean }) {
  const ways = useApi<{ takesTokens: boolean; hasOidc: boolean }>("/login");
  return (
    <main className="login">
      <title>Log in · Heliostat</title>
      <div className="card">
        <img src={logo} alt="" />
        <h1>Log in to Heliostat</h1>
        <div role="status">
          {hasExpired && <Notes notes={["Your session has ended. Log in again to go on"]} />}
        </div>
        <ErrorText error={refusal && !hasExpired ? new Error(refusal) : null} />
        <Loaded query={ways}>
          {({ takesTokens, hasOidc }) => (
            <>
              {hasOidc && <ProviderButton />}
              {takesTokens ? (
                <TokenForm isOnlyWay={!hasOidc} />
              ) : (
                <p>
                  Open the address that <code>helio ui</code> printed in your terminal. It holds the key to
                  this console.
                </p>
              )}
            </>
          )}
        </Loaded>
      </div>
    </main>
  );
}
