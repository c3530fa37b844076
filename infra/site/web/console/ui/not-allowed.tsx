import { Title } from "../../shared/ui/title";
import { rank } from "../role";

export function NotAllowed() {
  const isStaff = rank.value !== "nobody";
  return (
    <div class="empty">
      <Title>{isStaff ? "Not for your role" : "Not a member of staff"}</Title>
      <p>
        {isStaff
          ? `This page needs a higher role than this account's, which is ${rank.value}.`
          : "This account is no operator, clerk or inspector. Sign out and use one that is."}
      </p>
    </div>
  );
}
