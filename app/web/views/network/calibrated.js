// @ts-check
// An estimate's weights are shrunk, so chances and treatments come from a calibrated copy of it.

import * as api from "../../api.js";
import { notedResultOf, runningJob } from "../../parts/jobs.js";

/** @param {Network} network */
export const hasChances = ({ nodes }) => nodes[0].threshold !== null;

/** @param {Network} network */
const needsCopy = ({ graph }) => Boolean(graph.dataset_id) && !graph.calibration;

/** @param {Network} network */
export const sourceOfChances = (network) =>
  needsCopy(network) || network.graph.calibration
    ? "the calibrated network, which has the same edges but reproduces your data"
    : "the network as it was imported";

/**
 * The id of the network that chances come from, or null if that has not been made yet.
 * @param {Network} network
 */
export async function findCalibrated(network) {
  if (!needsCopy(network)) return network.id;
  const networks = await api.listAll("networks");
  return networks.findLast(({ graph }) => graph.calibrated_from === network.id)?.id ?? null;
}

/**
 * Like `findCalibrated`, but it is made if need be, with its progress in `place`.
 * @param {Network} network
 * @param {HTMLElement} place
 * @param {AbortSignal} signal
 */
export async function calibrated(network, place, signal) {
  const key = `${network.id}/calibration`;
  const running = await runningJob(key);
  const found = running ? null : await findCalibrated(network);
  if (found) return found;
  const job = running ?? (await api.startJob(`/v1/networks/${network.id}/calibrate`, { seed: 1 }));
  return (await notedResultOf(key, place, job, signal)).id;
}

const CALIBRATION_WARNINGS = ["calibration-short", "sum-score-differs"];

/**
 * What calibration added to the notices that the page already shows.
 * @param {Network} network
 * @param {string} calibratedId
 * @returns {Promise<Notice[]>}
 */
export async function calibrationWarnings(network, calibratedId) {
  if (calibratedId === network.id) return [];
  /** @type {Network} */
  const { notices } = await api.get(`/v1/networks/${calibratedId}`);
  return notices.filter(({ code }) => CALIBRATION_WARNINGS.includes(code));
}
