import { outages, tryAllAgain } from "../outage";
import { words } from "../words";

/** The one banner for all that cannot be read. A page that has it calls `watchOutages` as it starts. */
export function Connection() {
  const { site } = words();
  const problems = [...outages.value.values()];
  if (problems.length === 0) return null;
  return (
    <div class="connection" role="alert">
      <p>{problems.some(({ code }) => code === "offline") ? site.offline : site.struggling}</p>
      <button type="button" class="button small" onClick={tryAllAgain}>
        {site.retry}
      </button>
    </div>
  );
}
