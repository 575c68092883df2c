import { post, proof } from "../../api/client";

const RETURN_TO = "heliostat-return-to";

export async function logIn(credentials: object) {
  proof.set((await post<{ proof: string }>("/login", credentials)).proof);
}

export async function goToProvider() {
  const { url } = await post<{ url: string }>("/login/oidc");
  sessionStorage.setItem(RETURN_TO, location.pathname + location.search);
  location.assign(url);
}

/** Uses a key or an OIDC code in the page's address, and takes it out. Returns why that has failed, if so. */
export async function finishLogin(): Promise<string> {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  const reply = location.pathname === "/login/callback" ? new URLSearchParams(location.search) : null;
  if (!key && !reply) return "";
  const page = reply ? (sessionStorage.getItem(RETURN_TO) ?? "/") : location.pathname + location.search;
  history.replaceState(null, "", location.origin + page);
  if (reply?.has("error"))
    return `The provider says: ${reply.get("error_description") ?? reply.get("error")}`;
  try {
    await logIn(reply ? { code: reply.get("code"), state: reply.get("state") } : { key });
    return "";
  } catch (error) {
    return (error as Error).message;
  }
}
