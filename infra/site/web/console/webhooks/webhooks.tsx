// The receivers of events, and how each is faring.

import { useState } from "preact/hooks";
import { useAction } from "../../shared/action";
import { path } from "../../shared/api/http";
import { useLoad } from "../../shared/load";
import { moment } from "../../shared/times";
import { Facts } from "../../shared/ui/labels";
import { Title } from "../../shared/ui/title";
import { admin, adminList, write } from "../api";
import type { Webhook } from "../types";
import { Live } from "../ui/live";
import { Opener, Task } from "../ui/task";
import { Trouble } from "../ui/trouble";
import { type Saved, WebhookForm } from "./webhook-form";

/** The API's limit for a stack. */
const MOST_WEBHOOKS = 20;
const REFRESH_MS = 5_000;

export function Webhooks() {
  const load = useLoad("webhooks", () => adminList<Webhook>("/webhooks", MOST_WEBHOOKS), { every: () => REFRESH_MS });
  const [added, setAdded] = useState<Saved>();
  const showSecret = (webhook: Saved) => {
    setAdded(webhook);
    load.reload();
  };
  const taken = load.data?.items.map(({ id }) => id) ?? [];
  return (
    <div class="stack">
      <div class="spread">
        <Title>Webhooks</Title>
        <Opener label="Add a webhook">
          {(close) => <WebhookForm taken={taken} onSaved={showSecret} onClose={close} />}
        </Opener>
      </div>
      {added && (
        <div class="notice good" role="status">
          <p>
            Give this secret to the receiver of {added.id}, which checks each post with it. The list does not show it.
          </p>
          <code>{added.secret}</code>
        </div>
      )}
      <Live load={load} everyMs={REFRESH_MS}>
        {({ items }) =>
          items.length === 0 ? (
            <p class="card hint">
              There are no webhooks. One is posted each step of each reservation, refund and sale.
            </p>
          ) : (
            items.map((webhook) => <Receiver key={webhook.id} webhook={webhook} onChange={load.reload} />)
          )
        }
      </Live>
    </div>
  );
}

function health({ failing_since, last_success_at }: Webhook): [look: string, text: string] {
  if (failing_since) return ["failed", `Failing since ${moment(failing_since)}`];
  return last_success_at ? ["done", "Delivering"] : ["", "Nothing sent yet"];
}

function Receiver({ webhook, onChange }: { webhook: Webhook; onChange(): void }) {
  const { id, url, types, all_types, last_success_at, last_failure_at, last_failure } = webhook;
  const address = path`/webhooks/${id}`;
  const [look, text] = health(webhook);
  const testing = useAction();
  const [news, setNews] = useState<{ isGood: boolean; text: string }>();

  const test = async () => {
    setNews(undefined);
    const { delivered, failure } = await admin<{ delivered: boolean; failure: string | null }>(`${address}/test`, {
      method: "POST",
    });
    setNews({ isGood: delivered, text: delivered ? "It took the test event." : `The test failed: ${failure}` });
  };
  const replay = async () => {
    await write("POST", `${address}/replay`, {});
    setNews({ isGood: true, text: "Its events are being sent again." });
  };
  const remove = () => write("DELETE", address).then(onChange);

  return (
    <section class="card stack" aria-label={id}>
      <div class="spread">
        <div class="heading">
          <h2>{id}</h2>
          <span class="state" data-state={look}>
            {text}
          </span>
        </div>
        <div class="actions">
          <button type="button" class="button small" aria-busy={testing.working} onClick={() => testing.run(test)}>
            Send a test
          </button>
          <Opener label="Change">
            {(close) => <WebhookForm webhook={webhook} onSaved={onChange} onClose={close} />}
          </Opener>
          <Opener label="Replay">
            {(close) => (
              <Task title={`Replay to ${id}`} confirm="Send them again" onConfirm={replay} onClose={close}>
                <p>This posts its events of the last 30 days again, each with the id that it had.</p>
              </Task>
            )}
          </Opener>
          <Opener label="Remove">
            {(close) => (
              <Task title={`Remove ${id}`} confirm="Remove it" grave onConfirm={remove} onClose={close}>
                <p>What it has not been sent yet is dropped.</p>
              </Task>
            )}
          </Opener>
        </div>
      </div>
      <Facts
        look="tiles"
        facts={[
          ["Address", <code key="url">{url}</code>],
          ["Events", all_types ? "All" : types.join(", ")],
          ["Last success", last_success_at && moment(last_success_at, "medium")],
          ["Last failure", last_failure_at && `${moment(last_failure_at, "medium")}: ${last_failure}`],
        ]}
      />
      <Trouble problem={testing.problem} />
      <div class="news" role="status">
        {news && <p class={news.isGood ? "notice good" : "notice bad"}>{news.text}</p>}
      </div>
    </section>
  );
}
