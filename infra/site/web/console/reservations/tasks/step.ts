import { path } from "../../../shared/api/http";
import { write } from "../../api";
import type { FullReservation } from "../../types";
import type { Closing } from "../../ui/task";

export interface StepProps extends Closing {
  reservation: FullReservation;
  /** Takes the reservation from a write's answer. */
  onChange(reservation: FullReservation): void;
}

export async function take({ reservation, onChange }: StepProps, step: string, body?: object, key?: string) {
  onChange(await write("POST", path`/reservations/${reservation.id}/${step}`, body, key));
}

export async function edit({ reservation, onChange }: StepProps, patch: object) {
  onChange(await write("PATCH", path`/reservations/${reservation.id}`, patch));
}
