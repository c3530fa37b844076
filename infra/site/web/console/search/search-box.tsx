import { submitting } from "../../shared/action";
import { withQuery } from "../../shared/api/http";
import { go, route } from "../../shared/route";
import { typed } from "../ui/form";

/** A signed ticket may be pasted in. */
const MOST_CHARACTERS = 2_000;

export function SearchBox() {
  const { parts, query } = route.value;
  const sought = (parts[0] === "search" && query.get("q")) || "";
  const search = (fields: FormData) => go(withQuery("#/search", { q: typed(fields, "q") }));
  return (
    <search class="search-box">
      <form class="field" onSubmit={submitting(search)}>
        <input
          key={sought}
          type="search"
          name="q"
          aria-label="Search"
          placeholder="Reference, email, ticket or sale"
          defaultValue={sought}
          maxLength={MOST_CHARACTERS}
          spellcheck={false}
        />
      </form>
    </search>
  );
}
