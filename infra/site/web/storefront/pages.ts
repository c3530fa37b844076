// The pages that a visitor who only looks never opens, and so never fetches.

import { lazy } from "../shared/ui/lazy";

export const Journeys = lazy(async () => (await import("./journeys/journeys")).Journeys);
export const Reservations = lazy(async () => (await import("./tickets/reservations")).Reservations);
export const WaitlistPage = lazy(async () => (await import("./waitlist/waitlist-page")).WaitlistPage);
