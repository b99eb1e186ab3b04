/** The server said no, as it does when a person takes a ticket away or a gate stays shut. */
export class Refused extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** A token's holder, at the REST door. An agent would call the same tools over MCP. */
export class Client {
  constructor(
    readonly url: string,
    private readonly token: string,
    readonly name: string,
  ) {}

  async request<Result>(method: string, path: string, body: object): Promise<Result> {
    const response = await fetch(`${this.url}/api/v1/${path}`, {
      method,
      headers: { authorization: `Bearer ${this.token}`, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    const answer = JSON.parse(await response.text());
    if (!response.ok) throw new Refused(answer.error.code, answer.error.message);
    return answer;
  }

  call<Result>(tool: string, args: object): Promise<Result> {
    return this.request("POST", `tools/${tool}`, args);
  }

  /** A client with a new token of its own. */
  async invite(name: string, role: string): Promise<Client> {
    const { token } = await this.request<{ token: string }>("POST", "tokens", { name, role });
    return new Client(this.url, token, name);
  }
}
