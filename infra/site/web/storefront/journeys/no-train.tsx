import { useLoad } from "../../shared/load";
import { stopDay } from "../../shared/times";
import { Await } from "../../shared/ui/notice";
import { words } from "../../shared/words";
import { type Sought, searchLink } from "./address";
import { advise, DAYS_AHEAD, type Doubt } from "./find";

/** Why a search found nothing, and where to look instead. */
export function NoTrain({ sought, allLeft }: { sought: Sought; allLeft: boolean }) {
  const { search } = words();
  const advice = useLoad(searchLink(sought), () => advise(sought));
  return (
    <div class="empty" role="status">
      <Await load={advice}>
        {({ doubts, nextDay }) =>
          doubts.length > 0 ? (
            doubts.map((doubt) => <Doubtful key={doubt.end} doubt={doubt} sought={sought} />)
          ) : (
            <>
              <p>{allLeft ? search.allLeft : search.none}</p>
              {nextDay ? (
                <a class="button primary" href={searchLink({ ...sought, date: nextDay })}>
                  {search.next(stopDay(nextDay))}
                </a>
              ) : (
                <p>{search.noneSoon(DAYS_AHEAD)}</p>
              )}
            </>
          )
        }
      </Await>
    </div>
  );
}

function Doubtful({ doubt: { end, stations }, sought }: { doubt: Doubt; sought: Sought }) {
  const { search } = words();
  if (stations.length === 0) return <p>{search.unknown(sought[end].name)}</p>;
  return (
    <div class="actions">
      {search.unsure(sought[end].name)}
      {stations.map((station) => (
        <a key={station.station ?? station.name} class="button" href={searchLink({ ...sought, [end]: station })}>
          <bdi>{station.name}</bdi> {station.hint && <bdi class="hint">{station.hint}</bdi>}
        </a>
      ))}
    </div>
  );
}
