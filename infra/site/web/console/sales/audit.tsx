import { useState } from "preact/hooks";
import { useAction } from "../../shared/action";
import { path } from "../../shared/api/http";
import { money } from "../../shared/money";
import { Facts } from "../../shared/ui/labels";
import { Refusal } from "../../shared/ui/notice";
import { count } from "../../shared/words";
import { admin } from "../api";
import type { Finding, Report } from "../types";
import { Table } from "../ui/table";

const FINDING_COLUMNS = {
  Rule: ({ rule }: Finding) => rule,
  Subject: ({ subject }: Finding) => <code>{subject}</code>,
  Detail: ({ detail }: Finding) => detail,
};

export function Audit({ sale }: { sale: string }) {
  const [report, setReport] = useState<Report>();
  const action = useAction();
  const audit = async () => {
    setReport(undefined);
    setReport(await admin<Report>(path`/sales/${sale}/audit`));
  };
  return (
    <section class="card stack">
      <div class="spread">
        <div>
          <h2>Audit</h2>
          <p class="hint">Checks seats, reservations, orders and money against one another.</p>
        </div>
        <button type="button" class="button small" aria-busy={action.working} onClick={() => action.run(audit)}>
          Run the audit
        </button>
      </div>
      <Refusal problem={action.problem}>
        {action.problem?.code === "too_large" && (
          <p>
            <code>berth audit {sale}</code> reads a sale of any size.
          </p>
        )}
      </Refusal>
      <div class="news" role="status">
        {report && (
          <p class={report.ok ? "notice good" : "notice bad"}>
            {report.ok ? "The audit found no damage." : "The audit found damage."} Seats: {count(report.seats)}.
            Reservations: {count(report.reservations)}. Orders: {count(report.orders)}.
          </p>
        )}
      </div>
      {report && <Findings report={report} />}
    </section>
  );
}

function Findings({ report }: { report: Report }) {
  return (
    <>
      {Object.entries(report.money).map(([currency, { taken, kept, refunded, due }]) => {
        const amounts = Object.entries({ Taken: taken, Kept: kept, Refunded: refunded, "Refunds due": due });
        return (
          <Facts key={currency} look="tiles" facts={amounts.map(([name, amount]) => [name, money(amount, currency)])} />
        );
      })}
      <Table label="Damage" rows={report.damage} columns={FINDING_COLUMNS} />
      {report.in_flight.length > 0 && <h3>Still under way, which is not damage</h3>}
      <Table label="Under way" rows={report.in_flight} columns={FINDING_COLUMNS} />
    </>
  );
}
