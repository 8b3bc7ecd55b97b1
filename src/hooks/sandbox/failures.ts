import type { Job, JobResult } from '../process/runner';

const SANDBOX_COMPLAINT = /^(?:bwrap|sandbox-exec): (.+)\n?$/;

const REMEDIES: Partial<Record<NodeJS.Platform, string>> = {
  linux:
    'Install bubblewrap (for example "sudo apt install bubblewrap"). It needs user namespaces, which a container or AppArmor may forbid.',
  darwin: 'It needs /usr/bin/sandbox-exec, which comes with macOS and does not work inside another sandbox.',
};
const REMEDY_ELSEWHERE = 'On Windows, open the folder in WSL and install bubblewrap there.';

/** Why the probe did not succeed, and what to do about it. */
export function faultOf({ end, exitCode, stderr }: JobResult): string {
  const cause = stderr.trim() || `Its trial run failed (${end === 'exited' ? `exit code ${exitCode}` : end})`;
  const remedy = REMEDIES[process.platform] ?? REMEDY_ELSEWHERE;
  return `There is no working sandbox, so a read-only chat runs no hooks or commands. ${cause.replace(/\.?$/, '.')} ${remedy}`;
}

/** A sandbox reports its own failure to start the job as if the job had run and failed. */
export function withStartFailure(result: JobResult, { launch }: Job): JobResult {
  const failed = (result.exitCode === 1 || result.exitCode === 71) && result.stdout === '';
  const complaint = failed ? SANDBOX_COMPLAINT.exec(result.stderr)?.[1] : undefined;
  if (!complaint) return result;
  const stderr =
    'program' in launch && /^execvp.*No such file/.test(complaint)
      ? `The program ${launch.program} was not found in the read-only sandbox, or its interpreter was not.`
      : `The read-only sandbox could not start the command: ${complaint}`;
  return { ...result, end: 'could-not-run', exitCode: null, stderr };
}
